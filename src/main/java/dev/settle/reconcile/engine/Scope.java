package dev.settle.reconcile.engine;

import dev.settle.cluster.KubeObject;

/** All that differs between a one-shot run and a controller. */
interface Scope {
    /** Whether this object, and its parts, are to be driven. */
    boolean includes(KubeObject root);

    boolean isEndless();

    /** False while this process must not write at all. */
    default boolean mayWrite() {
        return true;
    }

    /** Called before each write for this object or its parts. It throws if there must be none. */
    default void beforeWriting(KubeObject root) {}
}
