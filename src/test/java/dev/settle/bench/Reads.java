package dev.settle.bench;

import static dev.settle.bench.Row.count;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.sandbox.sim.Simulation;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Commands that only read the cluster, beside kubectl. */
record Reads(Benchmark benchmark) {
    private static final Kind QUEUE = new Kind("scheduling.volcano.sh", "v1beta1", "Queue", "queues", false);
    private static final int QUEUES = 10;
    private static final int JOBS_ON_A_NODE = 5;
    private static final int PODS_IN_A_JOB = 4;

    List<Row> startUp() throws IOException {
        try (Stage stage = new Stage(benchmark, 10)) {
            List<Sample> medians = benchmark.alternate(
                    () -> stage.kubectl("get", "nodes").await(),
                    () -> stage.settle("status").await(),
                    () -> stage.kubectl("--help").await(),
                    () -> stage.settle("--help").await(),
                    () -> stage.settle("__complete", "shim", "").await());
            return List.of(
                    Row.of("`settle status`, 10 nodes", medians.get(1), "`kubectl get nodes`", medians.get(0), 7),
                    Row.of("`settle --help`", medians.get(3), "`kubectl --help`", medians.get(2), 4),
                    Row.of("Completing `settle shim`", medians.get(4), "`kubectl --help`", medians.get(2), 4));
        }
    }

    List<Row> queueSync() throws IOException {
        int jobs = JOBS_ON_A_NODE * benchmark.size;
        try (Stage stage = new Stage(benchmark, benchmark.size)) {
            addQueues(stage.api());
            stage.api().apply(KubeObject.of(Simulation.SERVICE_ACCOUNT.ref("default", "default")), false);
            Stage.inParallel(jobs, i -> addJob(stage.api(), i));
            List<Sample> medians = benchmark.alternate(
                    () -> stage.kubectl("get", "nodes,pods,jobs," + QUEUE.resource(), "-A", "-o", "json")
                            .await(),
                    () -> stage.counting(() -> stage.settle("queue", "sync").await()));
            String work = "`queue sync` into an empty store, " + count(PODS_IN_A_JOB * jobs) + " pods";
            return List.of(Row.of(work, medians.get(1), "`kubectl get -o json`", medians.get(0), 0.2)
                    .under(300));
        }
    }

    private static void addQueues(Api api) {
        JsonNode anything = Json.object(
                "openAPIV3Schema", Json.object("type", "object", "x-kubernetes-preserve-unknown-fields", true));
        KubeObject crd = api.create(KubeObject.of(
                Kind.CRD.ref("", QUEUE.resource()),
                "spec",
                Json.object(
                        "group", QUEUE.group(),
                        "scope", "Cluster",
                        "names", Map.of("kind", QUEUE.name(), "plural", QUEUE.plural()),
                        "versions",
                                List.of(Json.object(
                                        "name", QUEUE.version(),
                                        "served", true,
                                        "storage", true,
                                        "schema", anything)))));
        TestCluster.eventually().until(() -> api.get(crd.ref()).orElseThrow().is("Established"));
        Stage.inParallel(
                QUEUES,
                i -> api.create(KubeObject.of(
                        QUEUE.ref("", "team-" + i), "spec", Map.of("capability", Map.of("cpu", "2000")))));
    }

    private void addJob(Api api, int index) {
        Map<String, String> queue = Map.of("scheduling.volcano.sh/queue-name", "team-" + index % QUEUES);
        JsonNode container = Json.object(
                "name", "train",
                "image", "example.test/train:1",
                "env", IntStream.range(0, 10)
                        .mapToObj(i -> Map.of("name", "OPTION_" + i, "value", "v".repeat(30)))
                        .toList(),
                "resources", Map.of("requests", Map.of("cpu", "500m", "memory", "1Gi")));
        ObjectNode pod = Json.object("restartPolicy", "Never", "containers", List.of(container));
        JsonNode spec = Json.object(
                "parallelism", PODS_IN_A_JOB,
                "completions", PODS_IN_A_JOB,
                "template", Json.object("metadata", Map.of("annotations", queue), "spec", pod));
        KubeObject job = api.create(KubeObject.of(Kind.JOB.ref("default", "job-" + index), "spec", spec)
                .withAnnotations(queue));
        pod.put("nodeName", Stage.node(index % benchmark.size));
        for (int i = 0; i < PODS_IN_A_JOB; i++) {
            KubeObject created = api.create(KubeObject.of(Kind.POD.ref("default", job.name() + "-" + i), "spec", pod)
                    .ownedBy(job)
                    .withMetadata("labels", job.at("/spec/template/metadata/labels"))
                    .withAnnotations(queue));
            api.patch(created.ref(), "status", Json.object("status", Map.of("phase", "Running")));
        }
    }
}
