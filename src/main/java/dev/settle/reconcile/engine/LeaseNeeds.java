package dev.settle.reconcile.engine;

import dev.settle.cluster.Ref;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How many objects need each Lease for now. An object and its parts share one. */
final class LeaseNeeds {
    private final Map<Ref, Integer> counts = new ConcurrentHashMap<>();

    /** One object needed the first Lease, and now needs the second. Null stands for none. */
    void moved(@Nullable Ref from, @Nullable Ref to) {
        if (to != null) {
            counts.merge(to, 1, Integer::sum);
        }
        if (from != null) {
            counts.computeIfPresent(from, (lease, count) -> count == 1 ? null : count - 1);
        }
    }

    boolean isNeeded(Ref lease) {
        return counts.containsKey(lease);
    }
}
