package dev.settle.serve;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.engine.Continuous;
import dev.settle.reconcile.engine.Leases;
import dev.settle.serve.Log.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the engine while this process holds the leader Lease. A leader that cannot renew stops writing and keeps its
 * caches, since it is most likely the API server that is away. Only when it sees another holder does it stand down.
 */
final class Election implements AutoCloseable {
    /** Longer than any few requests can hang. */
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);

    private final Leases leases;
    private final Ref lease;
    private final Function<BooleanSupplier, Continuous> startEngine;
    private final Monitor monitor;
    private final Log log;
    private volatile @Nullable Continuous engine;
    private volatile long lastRound = System.nanoTime();
    private volatile boolean inTouch;
    private String lastNews = "";

    /** @param startEngine is given the test of whether we may write */
    Election(Leases leases, Ref lease, Function<BooleanSupplier, Continuous> startEngine, Monitor monitor, Log log) {
        this.leases = leases;
        this.lease = lease;
        this.startEngine = startEngine;
        this.monitor = monitor;
        this.log = log;
    }

    /** Makes no request while we hold the Lease, and only reads while another does. */
    void round() {
        try {
            if (leases.claim(lease, Optional.empty()) instanceof Leases.Claim.Theirs theirs) {
                standDown();
                tell(Level.INFO, "standing by: " + theirs.holder() + " leads");
            } else {
                tell(Level.INFO, "leading");
                if (engine == null) {
                    engine = startEngine.apply(this::leads);
                }
            }
            inTouch = true;
        } catch (ApiException e) {
            inTouch = false;
            String remedy = e.isNotFound() ? "; create it with: settle controller install --crds-only" : "";
            tell(Level.WARN, "not writing: " + e.getMessage() + remedy);
        }
        lastRound = System.nanoTime();
    }

    Duration interval() {
        return leases.claimInterval();
    }

    boolean leads() {
        return leases.holds(lease);
    }

    /** Does not depend on the API server: restarting every replica would not end an outage. */
    boolean isAlive() {
        return System.nanoTime() - lastRound < STUCK_AFTER.toNanos();
    }

    /** True for a standby too, or a rolling update would wait for ever. */
    boolean isInTouch() {
        return inTouch;
    }

    int queueDepth() {
        Continuous running = engine;
        return running == null ? 0 : running.queueDepth();
    }

    private void tell(Level level, String news) {
        if (!news.equals(lastNews)) {
            lastNews = news;
            log.write(level, news, "lease", lease.namespace() + "/" + lease.name());
        }
    }

    private void standDown() {
        Continuous running = engine;
        engine = null;
        if (running != null) {
            running.close();
            monitor.forget();
        }
    }

    /** The last write ends before the Lease is released, so a standby can take over at once. */
    @Override
    public void close() {
        inTouch = false;
        standDown();
        leases.close();
    }
}
