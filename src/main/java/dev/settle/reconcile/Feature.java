package dev.settle.reconcile;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reconcilers that belong together, and the rights that they need. */
public interface Feature {
    /** As {@code --controllers} names it. */
    String name();

    List<Reconciler> reconcilers();

    /** Everything that its reconcilers read and change. The engine adds its own needs: status, Leases and Events. */
    List<Permission> permissions();

    /**
     * This feature as {@code controller serve} runs it, with no command line of its own.
     *
     * @param inCluster whether the controller runs in a pod, where it works for users other than its owner
     */
    default Feature served(Map<String, String> environment, boolean inCluster) {
        return this;
    }

    /** Work that belongs to no object. */
    default List<Sync> syncs() {
        return List.of();
    }

    /** Present if this feature wants to hear when any work starts or ends. */
    default Optional<Subscriber> subscriber() {
        return Optional.empty();
    }
}
