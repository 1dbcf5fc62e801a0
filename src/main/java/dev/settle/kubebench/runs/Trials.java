package dev.settle.kubebench.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Spelling;
import dev.settle.job.Lanes;
import dev.settle.job.RunId;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.StringUtils;

/** The KubebenchJobs of one run: one for each benchmark, point of the grid and repeat. */
public record Trials(String runId, Grid grid, int repeat, int parallel) {
    private static final int MOST = 1000;
    private static final int NAME_CHARS = 63;

    public Trials {
        RunId.check(runId);
        if (repeat < 1 || parallel < 1) {
            throw new BadInputException("--repeat and --parallel must be 1 or more");
        }
    }

    /** Later ids sort after earlier ones, which orders two runs of the same second. */
    public static String newId() {
        return Long.toString(System.currentTimeMillis(), 36)
                + Integer.toString(ThreadLocalRandom.current().nextInt(36 * 36, 36 * 36 * 36), 36);
    }

    /** Repeats go round the whole grid, so that a drift over time does not fall on one point. */
    public List<KubeObject> of(List<KubeObject> benchmarks) {
        check(benchmarks);
        List<KubeObject> trials = new ArrayList<>();

        for (KubeObject benchmark : benchmarks) {
            List<Map<String, String>> points = gridOf(benchmark).points();
            int count = points.size() * repeat;
            for (int i = 0; i < count; i++) {
                trials.add(benchmark
                        .with("spec", with(benchmark, points.get(i % points.size())))
                        .withAnnotations(Map.of(Kubebench.TRIALS, String.valueOf(count)))
                        .withMetadata("name", name(benchmark, i + 1, count))
                        .withLabels(
                                Map.of(Kubebench.BENCHMARK, Names.labelValue(benchmark.name()), Kubebench.RUN, runId)));
            }
        }
        return Lanes.of(trials, parallel);
    }

    private Grid gridOf(KubeObject benchmark) {
        return grid.of(benchmark.spec(KubebenchSpec.class).args());
    }

    private void check(List<KubeObject> benchmarks) {
        List<String> declared = benchmarks.stream()
                .flatMap(benchmark -> benchmark.spec(KubebenchSpec.class).args().parameters().stream())
                .map(Values.Parameter::name)
                .distinct()
                .toList();
        for (String name : grid.values().keySet()) {
            if (!declared.contains(name)) {
                throw new BadInputException(
                        "--param " + name + " is not among spec.arguments.parameters" + Spelling.hint(name, declared));
            }
        }
        if (benchmarks.stream()
                                .mapToDouble(benchmark -> gridOf(benchmark).size())
                                .sum()
                        * repeat
                > MOST) {
            throw new BadInputException("that is more than " + MOST + " trials; split the sweep into several runs");
        }
        for (KubeObject benchmark : benchmarks) {
            if (benchmark.spec(KubebenchSpec.class).after() != null) {
                throw new BadInputException(
                        benchmark + " has spec.after, which run sets itself; benchmarks run in the order of the file");
            }
        }
    }

    /** Numbers are padded, so that names sort in the order of the sweep. */
    private String name(KubeObject benchmark, int number, int count) {
        String suffix = count == 1
                ? ""
                : "-"
                        + StringUtils.leftPad(
                                String.valueOf(number), String.valueOf(count).length(), '0');
        String stem = benchmark.name() + "-" + runId;
        int room = NAME_CHARS - suffix.length();
        return (stem.length() <= room ? stem : Names.unique(stem.substring(0, room - 11), stem)) + suffix;
    }

    private static ObjectNode with(KubeObject benchmark, Map<String, String> point) {
        ObjectNode spec = benchmark.at("/spec").deepCopy();
        for (JsonNode parameter : spec.at("/arguments/parameters")) {
            Optional.ofNullable(point.get(parameter.path("name").asText()))
                    .ifPresent(value -> ((ObjectNode) parameter).put("value", value));
        }
        return spec;
    }
}
