package dev.settle.reconcile;

import java.util.List;
import java.util.Optional;

/** Reconcilers that belong together, and the rights that they need. */
public interface Feature {
    /** As {@code --controllers} names it. */
    String name();

    List<Reconciler> reconcilers();

    /** Everything that its reconcilers read and change. The engine adds its own needs: status, Leases and Events. */
    List<Permission> permissions();

    /** Work that belongs to no object. */
    default List<Sync> syncs() {
        return List.of();
    }

    /** Present if this feature wants to hear when any work starts or ends. */
    default Optional<Subscriber> subscriber() {
        return Optional.empty();
    }
}
