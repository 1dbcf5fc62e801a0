package dev.settle.bench.stage;

import dev.settle.testing.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The waits between the ends of steps and what follows them. It hears of the two sides in either order. */
public final class StepClock {
    private final Map<String, Long> ends = new HashMap<>();
    private final Map<String, Long> sequels = new HashMap<>();

    /** Only the first call for a step counts. */
    public synchronized void ended(String step) {
        ends.putIfAbsent(step, System.nanoTime());
    }

    /** Only the first call for a step counts. */
    public synchronized void followed(String step) {
        sequels.putIfAbsent(step, System.nanoTime());
    }

    /** @param count how many steps must have been followed */
    public double medianMillis(int count) {
        TestCluster.eventually().until(this::waits, waits -> waits.size() >= count);
        Stage.expect("steps", waits().size(), count);
        return Sample.median(waits(), nanos -> nanos / 1e6);
    }

    private synchronized List<Long> waits() {
        return sequels.keySet().stream()
                .filter(ends::containsKey)
                .map(step -> Math.max(0, sequels.get(step) - ends.get(step)))
                .toList();
    }
}
