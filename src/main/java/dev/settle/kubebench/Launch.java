package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.reconcile.View;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the cluster has to say about a run before any of it is stored. */
public final class Launch {
    private Launch() {}

    /**
     * A line for each benchmark that says which engine it gets, and why.
     *
     * @throws BadInputException if one cannot run here
     */
    public static List<String> check(List<KubeObject> trials, View view) {
        Map<String, List<KubeObject>> benchmarks = trials.stream()
                .collect(Collectors.groupingBy(
                        trial -> trial.namespace() + " " + Kubebench.benchmarkOf(trial),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return benchmarks.values().stream().map(same -> describe(same, view)).toList();
    }

    private static String describe(List<KubeObject> trials, View view) {
        String benchmark = Kubebench.benchmarkOf(trials.get(0));
        try {
            String count = trials.size() == 1 ? "" : trials.size() + " trials of ";
            return count + benchmark + " on " + new Preparation(trials.get(0), view).describeEngine();
        } catch (BadInputException e) {
            throw new BadInputException(benchmark + ": " + e.getMessage(), e);
        }
    }
}
