package dev.settle.executor;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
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
        for (KubeObject old : surplus(api.list(in(namespace)), api.now())) {
            try {
                api.delete(old, false);
            } catch (ApiException e) {
                if (!e.isNotFound() && !e.isConflict()) {
                    throw e;
                }
            }
        }
    }

    /** The runs of a namespace, with the fields that {@link #surplus} reads. */
    static Source in(String namespace) {
        return Source.of(Kinds.RUN).in(namespace).keeping(FIELDS);
    }

    /** @param runs of one namespace */
    static List<KubeObject> surplus(List<KubeObject> runs, Instant now) {
        List<KubeObject> newestFirst = runs.stream()
                .filter(run -> isOurs(run) && (run.is("Complete") || run.is("Failed")) && !run.terminating())
                .sorted(Comparator.comparing(Retention::endOf)
                        .thenComparing(KubeObject::name)
                        .reversed())
                .toList();
        Map<String, Integer> seen = new HashMap<>();
        List<KubeObject> surplus = new ArrayList<>();
        int kept = 0;
        for (KubeObject run : newestFirst) {
            boolean fits = seen.merge(run.text("/spec/test/name"), 1, Integer::sum) <= PER_TEST && kept < PER_NAMESPACE;
            if (fits || endOf(run).plus(FRESH).isAfter(now)) {
                kept++;
            } else {
                surplus.add(run);
            }
        }
        return surplus;
    }

    /** One that somebody named is theirs to delete: a GitOps tool would make it again, and so run it again. */
    private static boolean isOurs(KubeObject run) {
        return run.label(Runs.RUN_ID).isPresent()
                || !run.text("/metadata/generateName").isEmpty();
    }

    private static Instant endOf(KubeObject run) {
        return History.executionOf(run).end().orElse(run.created());
    }
}
