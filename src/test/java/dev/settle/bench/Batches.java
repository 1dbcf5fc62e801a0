package dev.settle.bench;

import static dev.settle.bench.Row.count;
import static dev.settle.executor.model.Kinds.RUN;
import static dev.settle.operation.model.Kinds.TASK;

import dev.settle.bench.stage.InstantJobs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.StepClock;
import dev.settle.bench.stage.Watcher;
import dev.settle.bench.stage.Work;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.webhook.Receiver;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Much work at once, beside a fifth as much: time and requests should grow no faster than the count. */
record Batches(Benchmark benchmark) {
    /** How many steps follow each other on a cluster that is otherwise idle. */
    private static final int IN_TURN = 20;

    List<Row> benchmarksAndTests() throws IOException {
        int few = benchmark.size / 10;
        List<Sample> medians = benchmark.alternate(
                () -> benchmarks(1, IN_TURN),
                () -> benchmarks(few, 2),
                () -> benchmarks(5 * few, 2),
                this::testsInTurn,
                () -> tests(few),
                () -> tests(5 * few));
        String fifth = count(few) + " of them";
        String benchmarks = count(5 * few) + " KubebenchJobs of two tasks at once";
        String tests = count(5 * few) + " Tests at once, with a Webhook";
        return List.of(
                Row.linear(benchmarks, medians.get(2), fifth, medians.get(1)),
                Row.step("The same, from one task's end to the next one's Job", medians.get(2)),
                Row.step("That step in a lone KubebenchJob of " + IN_TURN + " tasks", medians.get(0)),
                Row.linear(tests, medians.get(5), fifth, medians.get(4)),
                Row.step("The same, from a pod's end to its verdict", medians.get(5)),
                Row.step("That step for " + IN_TURN + " Tests, one at a time", medians.get(3)));
    }

    List<Row> operation() throws IOException {
        int few = benchmark.size / 5;
        List<Sample> medians = benchmark.alternate(() -> operation(few), () -> operation(5 * few));
        String work = "An Operation of `pass` on " + count(5 * few) + " nodes";
        return List.of(
                Row.linear(work, medians.get(1), count(few) + " nodes", medians.get(0)),
                Row.step("The same, from one node's end to the next one's start", medians.get(1)));
    }

    private Sample benchmarks(int count, int tasks) throws IOException {
        try (Stage stage = benchmark.stage(10).withMatureCrds();
                InstantJobs jobs = InstantJobs.withPods(stage.api())) {
            List<String> images = Collections.nCopies(tasks, Work.IMAGE);
            Sample sample = applied(stage, Work.many(count, i -> Work.benchmark("bench-" + i, images)));
            Stage.expect("Jobs", jobs.count(), (long) count * tasks);
            return sample.withStepMillis(jobs.clock().medianMillis(count * (tasks - 1)));
        }
    }

    private Sample tests(int count) throws IOException {
        try (Stage stage = benchmark.stage(10).withMatureCrds();
                Receiver receiver = new Receiver()) {
            applied(stage, Work.tests(count));
            applied(stage, List.of(Work.webhook("default", receiver.url(), List.of("start-test", "end-test"))));
            Sample sample = toVerdicts(stage, count, () -> applied(stage, Work.runs("run", count)));
            // A one-shot run may leave events waiting, and they are part of the work.
            if (Work.events(receiver) < 2L * count) {
                sample = sample.then(stage.counting(
                        () -> stage.settle("webhook", "replay", Work.NAME).await()));
            }
            Stage.expect("events", Work.events(receiver), 2L * count);
            return sample;
        }
    }

    private Sample testsInTurn() throws IOException {
        try (Stage stage = benchmark.stage(10).withMatureCrds()) {
            stage.write("tests.json", Work.tests(IN_TURN));
            return toVerdicts(
                    stage,
                    IN_TURN,
                    () -> stage.settle("executor", "run", "-f", "tests.json", "--parallel=1")
                            .await());
        }
    }

    /** A test has one Job, and the step after it is the verdict. */
    private static Sample toVerdicts(Stage stage, int count, Stage.Trial trial) throws IOException {
        try (InstantJobs jobs = InstantJobs.withPods(stage.api());
                Watcher verdicts =
                        new Watcher(stage.api(), Source.of(RUN).keeping(Fields.of("status.conditions")), run -> {
                            if (run.is("Complete")) {
                                jobs.clock().followed(InstantJobs.step(run.uid(), 1));
                            }
                        })) {
            Sample sample = trial.run();
            Stage.expect("Jobs", jobs.count(), count);
            return sample.withStepMillis(jobs.clock().medianMillis(count));
        }
    }

    private Sample operation(int nodes) throws IOException {
        StepClock clock = new StepClock();
        Map<String, Integer> places = new HashMap<>();
        Source tasks = Source.of(TASK).keeping(Fields.of("status.startTime", "status.completionTime"));
        try (Stage stage = benchmark.stage(nodes).withMatureCrds();
                Watcher steps = new Watcher(stage.api(), tasks, task -> note(task, places, clock))) {
            Sample sample = applied(
                    stage, List.of(Work.operation(Work.NAME, "Auto", Work.group("all", Json.object(), Work.PASS))));
            stage.expect(nodes, TASK, task -> task.is("Ready"));
            return sample.withStepMillis(clock.medianMillis(nodes - 1));
        }
    }

    /** @param places of the tasks, in the order in which they started */
    private static void note(KubeObject task, Map<String, Integer> places, StepClock clock) {
        if (!task.text("/status/startTime").isEmpty()) {
            places.putIfAbsent(task.uid(), places.size());
            int place = places.get(task.uid());
            clock.followed(String.valueOf(place - 1));
            if (!task.text("/status/completionTime").isEmpty()) {
                clock.ended(String.valueOf(place));
            }
        }
    }

    private static Sample applied(Stage stage, List<KubeObject> objects) throws IOException {
        stage.write("work.json", objects);
        return stage.counting(
                () -> stage.settle("apply", "--yes", "-f", "work.json").await());
    }
}
