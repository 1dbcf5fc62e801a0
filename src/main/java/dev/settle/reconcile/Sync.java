package dev.settle.reconcile;

/** A reconciler with no object of its own. It takes no Lease and has no status; it acts through its changes. */
public interface Sync {
    String name();

    Step reconcile(View view);
}
