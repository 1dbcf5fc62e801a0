package dev.settle.kubebench;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Measure;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.runs.History;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finished runs for tests. */
public final class Samples {
    private Samples() {}

    /** A trial of the benchmark {@code bench}, whose one task found this result.json. */
    public static KubeObject trial(String run, int number, String size, String hardware, String result) {
        Findings read = Measure.ofResult(result);
        Findings found =
                new Findings(read.metrics(), read.info(), List.of("node-" + run), List.of("tool:1"), List.of(), false);
        TaskStatus task = TaskStatus.of("a", Verdict.Succeeded, null)
                .finding(found, hardware.isEmpty() ? List.of() : List.of(hardware), List.of());
        String name = "bench-" + run + "-" + number;
        return Benchmarks.job(
                        name,
                        Json.text(Map.of(
                                "arguments", Map.of("parameters", List.of(Map.of("name", "size", "value", size))))))
                .withLabels(Map.of(Kubebench.BENCHMARK, "bench", Kubebench.RUN, run))
                .with("status", Map.of("phase", "Succeeded", "experimentId", name + "-id", "tasks", List.of(task)));
    }

    /** One row, with a repeat for each of these values of the metric {@code m}. */
    public static Results row(String run, String values) {
        String[] each = values.split(" ", -1);
        return results(IntStream.range(0, each.length)
                .mapToObj(i -> trial(run, i, "1", "small", "{\"m\": " + each[i] + "}"))
                .toArray(KubeObject[]::new));
    }

    public static Results results(KubeObject... trials) {
        return Results.of(new History(List.of(trials)));
    }
}
