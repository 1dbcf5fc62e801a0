package dev.settle.bench;

import static dev.settle.bench.Row.count;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** One Shim on many nodes, whose Jobs end at once. */
record Rollouts(Benchmark benchmark) {
    private static final Kind SHIM = new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);
    private static final String NAME = "bench";
    private static final JsonNode AT_ONCE = Json.object("type", "recreate");
    private static final JsonNode TEN_AT_A_TIME = Json.object("type", "rolling", "rolling", Map.of("maxUpdate", 10));

    private interface Rollout {
        Sample on(Stage stage) throws IOException;
    }

    List<Row> againstTheFloor() throws IOException {
        int nodes = benchmark.size;
        List<Sample> medians = benchmark.alternate(
                () -> checked(nodes, stage -> stage.counting(() -> floor(stage.api(), nodes))),
                () -> driven(nodes, Rollouts::served),
                () -> driven(nodes, stage -> once(stage, AT_ONCE)),
                () -> driven(nodes, Rollouts::fromAfar));
        Sample floor = medians.get(0);
        return List.of(
                Row.of("Shim on " + count(nodes) + " nodes, `serve`", medians.get(1), "the floor", floor, 1.15),
                Row.of("The same, one-shot", medians.get(2), "the floor", floor, 1.5)
                        .under(200),
                Row.of("The same, one-shot, 20 ms away", medians.get(3), "the floor", floor, 2));
    }

    List<Row> atFiveTimesTheSize() throws IOException {
        int nodes = benchmark.size;
        List<Sample> medians = benchmark.alternate(
                () -> driven(nodes, stage -> once(stage, AT_ONCE)),
                () -> driven(5 * nodes, stage -> once(stage, AT_ONCE)),
                () -> driven(nodes, stage -> once(stage, TEN_AT_A_TIME)),
                () -> driven(5 * nodes, stage -> once(stage, TEN_AT_A_TIME)));
        String smaller = count(nodes) + " nodes";
        return List.of(
                Row.linear("Shim on " + count(5 * nodes) + " nodes, one-shot", medians.get(1), smaller, medians.get(0))
                        .under(260),
                Row.linear("The same, `rolling` with `maxUpdate: 10`", medians.get(3), smaller, medians.get(2)));
    }

    private Sample checked(int nodes, Rollout rollout) throws IOException {
        try (Stage stage = new Stage(benchmark, nodes)) {
            Sample sample = rollout.on(stage);
            Source provisioned = Source.of(Kind.NODE)
                    .labelled(Selector.of(Map.of(NAME, "provisioned")))
                    .keeping(Fields.of());
            Stage.expect("provisioned nodes", stage.api().list(provisioned).size(), nodes);
            return sample;
        }
    }

    private Sample driven(int nodes, Rollout rollout) throws IOException {
        return checked(nodes, stage -> {
            try (InstantJobs jobs = new InstantJobs(stage.api())) {
                Sample sample = rollout.on(stage);
                Stage.expect("Jobs", jobs.count(), nodes);
                return sample;
            }
        });
    }

    /** The least that any rollout must ask of the server: for each node a label, a Job, its end, and a label. */
    private static Sample floor(Api api, int nodes) {
        long start = System.nanoTime();
        Stage.inParallel(nodes, i -> {
            String node = Stage.node(i);
            JsonNode pod = Json.object(
                    "nodeName", node,
                    "restartPolicy", "Never",
                    "containers", List.of(Map.of("name", "agent", "image", "none")));
            label(api, node, "pending");
            InstantJobs.complete(
                    api,
                    api.create(KubeObject.of(
                                    Kind.JOB.ref("default", node), "spec", Map.of("template", Map.of("spec", pod))))
                            .ref());
            label(api, node, "provisioned");
        });
        return Sample.since(start);
    }

    private static void label(Api api, String node, String value) {
        api.patch(Kind.NODE.ref("", node), "", Json.object("metadata", Map.of("labels", Map.of(NAME, value))));
    }

    private static Sample once(Stage stage, JsonNode strategy) throws IOException {
        String manifest = stage.manifest(List.of(shim(strategy)));
        return stage.counting(
                () -> stage.settle("shim", "install", "--yes", "-f", manifest).await());
    }

    private static Sample fromAfar(Stage stage) throws IOException {
        try (Distance distance = new Distance(stage.api().connection().server().port(), Duration.ofMillis(20))) {
            stage.routeThrough(distance.port());
            return once(stage, AT_ONCE);
        }
    }

    /** From the Shim's creation until it is Ready, with the controller already leading. */
    private static Sample served(Stage stage) throws IOException {
        try (Program controller = stage.settle("controller", "serve", "--port", "0");
                Caches caches = new Caches(stage.api(), true)) {
            TestCluster.eventually()
                    .until(
                            () -> stage.api().list(Source.of(Kind.LEASE).in("settle-system")),
                            leases -> !leases.isEmpty());
            Source shims = Source.of(SHIM);
            CompletableFuture<Void> ready = new CompletableFuture<>();
            caches.of(shims)
                    .subscribeFromStart(changed -> ForkJoinPool.commonPool().execute(() -> {
                        if (caches.of(shims).read(Slice.ALL).stream().anyMatch(shim -> shim.is("Ready"))) {
                            ready.complete(null);
                        }
                    }));
            return stage.counting(() -> {
                long start = System.nanoTime();
                stage.api().create(shim(AT_ONCE));
                ready.orTimeout(30, TimeUnit.MINUTES).join();
                return Sample.since(start).withMegabytes(controller.peakMegabytes());
            });
        }
    }

    private static KubeObject shim(JsonNode strategy) {
        Map<String, String> build = Map.of(
                "os", "linux",
                "arch", "amd64",
                "location", "https://example.test/shim.tar.gz",
                "sha256", "0".repeat(64));
        return KubeObject.of(
                SHIM.ref("", NAME),
                "spec",
                Json.object(
                        "nodeSelector", Map.of("kubernetes.io/os", "linux"),
                        "runtimeClass", Map.of("name", NAME, "handler", NAME),
                        "fetchStrategy", Map.of("platforms", List.of(build)),
                        "rolloutStrategy", strategy));
    }
}
