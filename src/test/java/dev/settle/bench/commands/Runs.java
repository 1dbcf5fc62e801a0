package dev.settle.bench.commands;

import static dev.settle.bench.commands.Script.counts;
import static dev.settle.bench.commands.Script.prints;
import static dev.settle.executor.model.Kinds.RUN;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.bench.stage.InstantJobs;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Work;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.testing.TestCluster;
import dev.settle.webhook.Receiver;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Benchmarks and tests. A run costs the API server some twenty writes, and a benchmark has at most 1,000 trials, so
 * only a fifth of the size is run at once. Copies of those runs make up the rest.
 */
final class Runs {
    private static final String FIRST = "run0";

    private Runs() {}

    static void kubebench(Script script) throws IOException {
        int few = script.fifth();
        Stage stage = script.stage();
        List<String> oneTask = List.of(Work.IMAGE);
        stage.write("one.json", List.of(Work.benchmark(Work.NAME, oneTask)));
        stage.write("many.json", Work.many(script.size(), i -> Work.benchmark("bench-" + i, oneTask)));
        script.time("kubebench render -f many.json --engine jobs", prints(script.size(), "^kind: .Job"));
        stage.withMatureCrds();
        try (InstantJobs jobs = InstantJobs.withPods(stage.api())) {
            script.time(
                    "kubebench run -f one.json --run-id run0 --repeat N/5 --parallel N/5",
                    prints(1, few + "/" + few).and(counts(few, "Jobs", jobs::count)));
            copyFourTimes(stage, Kubebench.KIND);
            script.time("kubebench results --history", prints(5, few + "/" + few));
            script.time("kubebench results --history -o html", prints(1, "</html>"));
            script.time("kubebench compare run0 run1 --higher score", prints(1, "score"));
            stage.create(Work.many(
                    few,
                    i -> Work.benchmark("queued-" + i, oneTask).withLabels(Map.of(Kubebench.BENCHMARK, "queued"))));
            script.time(
                    "kubebench cancel queued, N/5 that have not started", script.leaves(few, Kubebench.KIND, "Failed"));
            script.serve(
                    "N/5 KubebenchJobs",
                    6 * few,
                    Work.many(few, i -> Work.benchmark("served-" + i, oneTask)),
                    () -> Stage.expect("Jobs", jobs.count(), 2L * few));
        }
    }

    static void executor(Script script) throws IOException {
        int few = script.fifth();
        Stage stage = script.stage();
        stage.write("tests.json", Work.tests(script.size()));
        script.time("executor render -f tests.json", prints(script.size(), "^kind: .Job"));
        stage.withMatureCrds();
        try (InstantJobs jobs = InstantJobs.withPods(stage.api());
                Receiver receiver = new Receiver()) {
            stage.create(Work.tests(few));
            stage.create(List.of(Work.webhook("default", receiver.url(), List.of("end-test"))));
            script.time(
                    "executor run --all --run-id run0, N/5 Tests with a Webhook",
                    script.leaves(few, RUN, "Complete").and(counts(few, "Jobs", jobs::count)));
            stage.settle("webhook", "replay", Work.NAME).await();
            Stage.expect("events", Work.events(receiver), few);
            copyFourTimes(stage, RUN);
            script.time("executor list runs", prints(5 * few, "\\bpassed\\b"));

            // A receiver that is gone leaves an outbox to list and to replay, and no command waits for it.
            receiver.answer(410);
            stage.create(Work.runs("queued", few));
            script.time("executor cancel --all, N/5 that have not started", script.leaves(few, RUN, "Failed"));
            script.time("webhook deliveries, N/5 waiting", prints(few, "Waiting|Sending"));
            receiver.answer(200);
            script.time("webhook replay bench, N/5 waiting", counts(2 * few, "events", () -> Work.events(receiver)));
            script.time("webhook test bench", counts(2 * few + 1, "events", () -> Work.events(receiver)));

            script.serve("N/5 Tests with a Webhook", 7 * few + 2, Work.runs("served", few), () -> {
                Stage.expect("Jobs", jobs.count(), 2L * few);
                TestCluster.eventually().until(() -> Work.events(receiver), events -> events == 3L * few + 1);
            });
        }
    }

    /** As if the first run had been made five times, with the ids run0 to run4. */
    private static void copyFourTimes(Stage stage, Kind kind) {
        List<KubeObject> first = stage.api().list(Source.of(kind));
        Stage.inParallel(4 * first.size(), i -> {
            String text = Json.text(first.get(i / 4).json()).replace(FIRST, "run" + (i % 4 + 1));
            ObjectNode json = (ObjectNode) Json.parse(text);
            json.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
            KubeObject copy = stage.api().create(new KubeObject(kind, json));
            stage.api().patch(copy.ref(), "status", Json.object("status", json.get("status")));
        });
    }
}
