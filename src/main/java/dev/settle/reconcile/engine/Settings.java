package dev.settle.reconcile.engine;

import dev.settle.cluster.Kind;
import dev.settle.cluster.Ref;
import java.time.Duration;
import java.util.Optional;

/**
 * How an engine runs.
 *
 * @param agentImage from the command line or the environment
 * @param workers how many objects are reconciled at once
 * @param leaseTime how long one of our Leases must stand still before another process may take it
 */
public record Settings(String systemNamespace, Optional<String> agentImage, int workers, Duration leaseTime) {
    public static final String SYSTEM_NAMESPACE = "settle-system";
    /** The key, in {@link #installation}, of the image that {@code controller install} was given. */
    public static final String AGENT_IMAGE_KEY = "agentImage";

    private static final int MOST_EXTRA_WORKERS = 40;

    public static Settings of(String systemNamespace, Optional<String> agentImage) {
        return new Settings(systemNamespace, agentImage, 8, Duration.ofSeconds(15));
    }

    public Settings withWorkers(int count) {
        return new Settings(systemNamespace, agentImage, count, leaseTime);
    }

    /**
     * For an API server this far away. A pass waits for its writes, so it takes more workers to keep a distant server
     * as busy; near one, more would only make each pass slower.
     */
    public Settings from(Duration distance) {
        return withWorkers(workers + (int) Math.min(distance.toMillis(), MOST_EXTRA_WORKERS));
    }

    public Settings withLeaseTime(Duration time) {
        return new Settings(systemNamespace, agentImage, workers, time);
    }

    /** The ConfigMap that an installed controller leaves for one-shot runs. */
    public Ref installation() {
        return Kind.CONFIG_MAP.ref(systemNamespace, "settle");
    }

    public Ref leaderLease() {
        return Kind.LEASE.ref(systemNamespace, "settle-leader");
    }

    /** Where an object's Lease lives, and whose subscribers hear of it. */
    public String homeOf(Ref object) {
        return object.namespace().isEmpty() ? systemNamespace : object.namespace();
    }
}
