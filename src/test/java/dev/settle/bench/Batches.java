package dev.settle.bench;

import static dev.settle.bench.Row.count;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.webhook.Receiver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Much work at once, beside a fifth as much: time and requests should grow no faster than the count. */
record Batches(Benchmark benchmark) {
    private static final Kind BENCHMARK = new Kind("kubeflow.org", "v1alpha2", "KubebenchJob", "kubebenchjobs", true);
    private static final Kind EXECUTOR = new Kind("executor.testkube.io", "v1", "Executor", "executors", true);
    private static final Kind WEBHOOK = new Kind("executor.testkube.io", "v1", "Webhook", "webhooks", true);
    private static final Kind TEST = new Kind("tests.testkube.io", "v3", "Test", "tests", true);
    private static final Kind RUN = new Kind("tests.testkube.io", "v1", "TestExecution", "testexecutions", true);
    private static final Kind OPERATION =
            new Kind("operator.kubeadm.x-k8s.io", "v1alpha1", "Operation", "operations", false);
    private static final Kind TASK =
            new Kind(OPERATION.group(), OPERATION.version(), "RuntimeTask", "runtimetasks", false);
    private static final String IMAGE = "example.test/work:1";

    List<Row> benchmarksAndTests() throws IOException {
        int few = benchmark.size / 10;
        List<Sample> medians = benchmark.alternate(
                () -> benchmarks(few), () -> benchmarks(5 * few), () -> tests(few), () -> tests(5 * few));
        return List.of(
                Row.linear(
                        count(5 * few) + " KubebenchJobs at once",
                        medians.get(1),
                        count(few) + " of them",
                        medians.get(0)),
                Row.linear(
                        count(5 * few) + " Tests at once, with a Webhook",
                        medians.get(3),
                        count(few) + " of them",
                        medians.get(2)));
    }

    List<Row> operation() throws IOException {
        int few = benchmark.size / 5;
        List<Sample> medians = benchmark.alternate(() -> operation(few), () -> operation(5 * few));
        Sample many = medians.get(1);
        return List.of(Row.linear(
                        "An Operation of `pass` on " + count(5 * few) + " nodes",
                        many,
                        count(few) + " nodes",
                        medians.get(0))
                .and("100 ms a step", many.stepMillis() <= 100));
    }

    private Sample benchmarks(int count) throws IOException {
        JsonNode task = Json.object("name", "run", "container", Json.object("name", "main", "image", IMAGE));
        try (Stage stage = new Stage(benchmark, 10)) {
            return applied(
                    stage,
                    many(
                            count,
                            i -> KubeObject.of(
                                    BENCHMARK.ref("default", "bench-" + i), "spec", Map.of("tasks", List.of(task)))));
        }
    }

    private Sample tests(int count) throws IOException {
        try (Stage stage = new Stage(benchmark, 10);
                Receiver receiver = new Receiver()) {
            List<KubeObject> setting = List.of(
                    KubeObject.of(
                            EXECUTOR.ref("default", "bench"),
                            "spec",
                            Json.object("executor_type", "container", "image", IMAGE, "types", List.of("bench/test"))),
                    KubeObject.of(
                            WEBHOOK.ref("default", "bench"),
                            "spec",
                            Json.object("uri", receiver.url(), "events", List.of("start-test", "end-test"))));
            List<KubeObject> tests = many(
                    count, i -> KubeObject.of(TEST.ref("default", "test-" + i), "spec", Map.of("type", "bench/test")));
            stage.settle(
                            "apply",
                            "-f",
                            stage.manifest(Stream.concat(setting.stream(), tests.stream())
                                    .toList()))
                    .await();
            Sample sample = applied(
                    stage,
                    many(
                            count,
                            i -> KubeObject.of(
                                    RUN.ref("default", "run-" + i),
                                    "spec",
                                    Map.of("test", Map.of("name", "test-" + i)))));
            // A one-shot run may leave events waiting, and they are part of the work.
            if (receiver.accepted().size() < 2 * count) {
                Sample rest = stage.counting(
                        () -> stage.settle("webhook", "replay", "bench").await());
                sample = new Sample(
                        sample.seconds() + rest.seconds(),
                        sample.megabytes(),
                        sample.requests() + rest.requests(),
                        Double.NaN);
            }
            Stage.expect(
                    "events",
                    receiver.accepted().stream()
                            .map(Receiver.Request::id)
                            .distinct()
                            .count(),
                    2L * count);
            return sample;
        }
    }

    private static List<KubeObject> many(int count, IntFunction<KubeObject> each) {
        return IntStream.range(0, count).mapToObj(each).toList();
    }

    /** Each of the runs takes one Job. */
    private static Sample applied(Stage stage, List<KubeObject> runs) throws IOException {
        String manifest = stage.manifest(runs);
        try (InstantJobs jobs = new InstantJobs(stage.api())) {
            Sample sample =
                    stage.counting(() -> stage.settle("apply", "-f", manifest).await());
            Stage.expect("Jobs", jobs.count(), runs.size());
            return sample;
        }
    }

    private Sample operation(int nodes) throws IOException {
        JsonNode group = Json.object(
                "metadata", Map.of("name", "all"),
                "spec", Map.of("template", Map.of("spec", Map.of("commands", List.of(Map.of("pass", Map.of()))))));
        KubeObject operation =
                KubeObject.of(OPERATION.ref("", "bench"), "spec", Map.of("custom", Map.of("workflow", List.of(group))));
        try (Stage stage = new Stage(benchmark, nodes);
                StepClock steps = new StepClock(stage.api(), TASK)) {
            String manifest = stage.manifest(List.of(operation));
            Sample sample = stage.counting(
                    () -> stage.settle("apply", "--yes", "-f", manifest).await());
            Stage.expect(
                    "finished tasks",
                    stage.api().list(Source.of(TASK)).stream()
                            .filter(task -> task.is("Ready"))
                            .count(),
                    nodes);
            return sample.withStepMillis(steps.medianMillis());
        }
    }
}
