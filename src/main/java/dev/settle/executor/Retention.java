package dev.settle.executor;

import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which finished runs are kept. A run takes its Job, its pod and its log with it. */
public final class Retention {
    private static final int PER_TEST = 10;
    private static final int PER_NAMESPACE = 1000;

    /** Whoever started a run may still be reading its verdict. */
    private static final Duration FRESH = Duration.ofMinutes(10);

    private static final Fields FIELDS =
            Fields.of("metadata.generateName", "spec.test.name", "status.conditions", "status.latestExecution.endTime");

    private Retention() {}

    /** Deletes what a whole namespace no longer keeps. A run that starts sees only to its own test. */
    public static void prune(Api api, String namespace) {
        surplus(api.list(in(namespace)).stream().map(Past::of).toList(), api.now())
                .forEach(api::deleteIfPresent);
    }

    /** The runs of a namespace, with the fields that {@link #surplus} reads. */
    static Source in(String namespace) {
        return Runs.in(namespace).keeping(FIELDS);
    }

    /** @param runs of one namespace */
    static List<KubeObject> surplus(List<Past> runs, Instant now) {
        Instant stale = now.minus(FRESH);
        // In a burst of runs there is nothing to sort.
        if (runs.stream().noneMatch(run -> run.disposable() && !run.end().isAfter(stale))) {
            return List.of();
        }
        List<Past> newestFirst = runs.stream()
                .filter(Past::disposable)
                .sorted(Comparator.comparing(Past::end)
                        .thenComparing(Past::name)
                        .reversed())
                .toList();
        Map<String, Integer> seen = new HashMap<>();
        List<KubeObject> surplus = new ArrayList<>();
        int kept = 0;
        for (Past run : newestFirst) {
            boolean fits = seen.merge(run.test(), 1, Integer::sum) <= PER_TEST && kept < PER_NAMESPACE;
            if (fits || run.end().isAfter(stale)) {
                kept++;
            } else {
                surplus.add(run.run());
            }
        }
        return surplus;
    }
}
