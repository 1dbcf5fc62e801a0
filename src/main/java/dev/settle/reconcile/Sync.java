package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;

/** A reconciler with no object of its own. It takes no Lease and has no status; it acts through its changes. */
public interface Sync {
    String name();

    Step reconcile(View view);

    /**
     * Hears the last version of an object that has left a source that the last pass listed, before any pass misses
     * it. It is called from the watch, so it may only take a note.
     */
    default void departed(KubeObject last) {}
}
