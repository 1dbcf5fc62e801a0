package dev.settle.sandbox.sim;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a controller's pass for an object: one at a time, once more if it was woken meanwhile, and again on failure. */
final class Loop {
    private static final Duration AFTER_CONFLICT = Duration.ofMillis(50);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);

    private final ScheduledExecutorService workers;
    private final Consumer<Ref> pass;
    /** The objects that are queued or in a pass, and whether each has been woken since its pass began. */
    private final Map<Ref, Boolean> busy = new HashMap<>();

    private final Map<Ref, Instant> alarms = new HashMap<>();

    Loop(ScheduledExecutorService workers, Consumer<Ref> pass) {
        this.workers = workers;
        this.pass = pass;
    }

    static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "sandbox");
        thread.setDaemon(true);
        return thread;
    }

    synchronized void wake(Ref ref) {
        if (busy.put(ref, true) == null) {
            workers.execute(() -> run(ref));
        }
    }

    /** Whether the time has come. If it has not, the object is woken when it does. */
    synchronized boolean hasPassed(Ref ref, Instant time) {
        Duration left = Duration.between(Instant.now(), time);
        Instant alarm = alarms.get(ref);
        if (!left.isNegative() && (alarm == null || time.isBefore(alarm))) {
            alarms.put(ref, time);
            var unused = workers.schedule(() -> ring(ref), left.toMillis() + 1, TimeUnit.MILLISECONDS);
        }
        return left.isNegative();
    }

    private synchronized void ring(Ref ref) {
        alarms.remove(ref);
        wake(ref);
    }

    private void run(Ref ref) {
        synchronized (this) {
            busy.put(ref, false);
        }
        try {
            pass.accept(ref);
        } catch (ApiException e) {
            hasPassed(ref, Instant.now().plus(e.isConflict() ? AFTER_CONFLICT : AFTER_FAILURE));
        } catch (RuntimeException e) {
            // The executor would keep a fault of ours to itself.
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            synchronized (this) {
                if (Boolean.TRUE.equals(busy.remove(ref))) {
                    wake(ref);
                }
            }
        }
    }
}
