package dev.settle.sandbox.sim;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Slice;
import dev.settle.reconcile.engine.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One controller's passes, on a queue that all share. As a watcher, it makes one for whatever changes. */
final class Loop implements Cache.Watcher {
    private static final Duration AFTER_CONFLICT = Duration.ofMillis(50);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
    private static final Duration LONGEST_SLEEP = Duration.ofHours(1);

    private final WorkQueue<Task> queue;
    private final Consumer<Ref> pass;

    record Task(Loop loop, Ref ref) {}

    Loop(WorkQueue<Task> queue, Consumer<Ref> pass) {
        this.queue = queue;
        this.pass = pass;
    }

    static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "sandbox");
        thread.setDaemon(true);
        return thread;
    }

    static Optional<KubeObject> get(Cache cache, Ref ref) {
        return cache.read(Slice.named(ref)).stream().findFirst();
    }

    @Override
    public void changed(@Nullable Ref ref) {
        if (ref != null) {
            wake(ref);
        }
    }

    void wake(Ref ref) {
        queue.add(new Task(this, ref), Duration.ZERO);
    }

    /** Whether the time has come. If it has not, the object is woken when it does. */
    boolean hasPassed(Ref ref, Instant time) {
        Duration left = Duration.between(Instant.now(), time);
        if (!left.isNegative()) {
            queue.add(new Task(this, ref), Collections.min(List.of(left.plusMillis(1), LONGEST_SLEEP)));
        }
        return left.isNegative();
    }

    /** Makes passes until the queue is closed. One that the API server fails is made again. */
    static void work(WorkQueue<Task> queue) {
        try {
            for (Optional<Task> next = queue.take(); next.isPresent(); next = queue.take()) {
                Task task = next.get();
                try {
                    task.loop().pass.accept(task.ref());
                } catch (ApiException e) {
                    queue.add(task, e.isConflict() ? AFTER_CONFLICT : AFTER_FAILURE);
                } catch (RuntimeException e) {
                    // A fault with one object must not take a worker from all the others.
                    Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
                } finally {
                    queue.done(task, Duration.ZERO);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
