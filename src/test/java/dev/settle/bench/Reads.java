package dev.settle.bench;

import static dev.settle.bench.Row.count;

import dev.settle.bench.stage.QueuedJobs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Work;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** Commands that only read the cluster, beside kubectl. */
record Reads(Benchmark benchmark) {
    private static final int JOBS_ON_A_NODE = 5;
    private static final int PODS_IN_A_JOB = 4;

    List<Row> startUp() throws IOException {
        try (Stage stage = benchmark.stage(10)) {
            stage.api().create(Work.executor(Work.NAME, Work.IMAGE));
            List<Sample> medians = benchmark.alternate(
                    () -> stage.kubectl("get", "nodes").printing(10, "^node-"),
                    () -> stage.settle("status").printing(1, Work.NAME),
                    () -> stage.kubectl("--help").printing(1, "^Usage:"),
                    () -> stage.settle("--help").printing(1, "^Usage:"),
                    () -> stage.settle("__complete", "shim", "").printing(1, "^install"));
            return List.of(
                    Row.of("`settle status`, 10 nodes", medians.get(1), "`kubectl get nodes`", medians.get(0), 7),
                    Row.of("`settle --help`", medians.get(3), "`kubectl --help`", medians.get(2), 4),
                    Row.of("Completing `settle shim`", medians.get(4), "`kubectl --help`", medians.get(2), 4));
        }
    }

    List<Row> queueSync() throws IOException {
        int jobs = JOBS_ON_A_NODE * benchmark.size;
        int pods = PODS_IN_A_JOB * jobs;
        try (Stage stage = benchmark.stage(benchmark.size)) {
            QueuedJobs.add(stage.api(), benchmark.size, jobs, PODS_IN_A_JOB);
            List<Sample> medians = benchmark.alternate(
                    () -> stage.kubectl("get", "nodes,pods,jobs," + QueuedJobs.QUEUE.resource(), "-A", "-o", "json")
                            .printing(pods, "\"kind\": \"Pod\""),
                    () -> sync(stage, pods));
            String work = "`queue sync` into an empty store, " + count(pods) + " pods";
            return List.of(Row.of(work, medians.get(1), "`kubectl get -o json`", medians.get(0), 0.2)
                    .under(300));
        }
    }

    private static Sample sync(Stage stage, int pods) throws IOException {
        String store = "--store=" + UUID.randomUUID() + ".db";
        Sample sample =
                stage.counting(() -> stage.settle("queue", "sync", store).await());
        stage.settle("queue", "jobs", "--tasks", "--no-sync", store).printing(pods, "job-\\d+-\\d");
        return sample;
    }
}
