package dev.settle.bench;

import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.cluster.Watch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Watches tasks that run one after another, for the time from one's end until the next has started. */
final class StepClock implements AutoCloseable {
    private final Watch watch;
    private final Set<String> started = new HashSet<>();
    private final Set<String> ended = new HashSet<>();
    private final List<Long> waits = new ArrayList<>();
    private long lastEnd;

    StepClock(Api api, Kind task) {
        Source tasks = Source.of(task).keeping(Fields.of("status.startTime", "status.completionTime"));
        watch = api.watch(tasks, api.list(tasks, none -> {}));
        var unused = CompletableFuture.runAsync(
                () -> watch.run((type, object) -> seen(object)), work -> new Thread(work, "steps").start());
    }

    private synchronized void seen(KubeObject task) {
        long now = System.nanoTime();
        if (!task.text("/status/startTime").isEmpty() && started.add(task.name()) && !ended.isEmpty()) {
            waits.add(now - lastEnd);
        }
        if (!task.text("/status/completionTime").isEmpty() && ended.add(task.name())) {
            lastEnd = now;
        }
    }

    synchronized double medianMillis() {
        return Sample.median(waits, nanos -> nanos / 1e6);
    }

    @Override
    public void close() {
        watch.close();
    }
}
