package dev.settle.bench;

import static dev.settle.bench.Row.count;
import static dev.settle.bench.stage.Work.AT_ONCE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.bench.stage.Cable;
import dev.settle.bench.stage.InstantJobs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Server;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Work;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One Shim on many nodes, whose Jobs end at once. */
record Rollouts(Benchmark benchmark) {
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

    /** The floor waits for the CRDs too, so that every side meets a server of the same age. */
    private Sample checked(int nodes, Rollout rollout) throws IOException {
        try (Stage stage = benchmark.stage(nodes).withMatureCrds()) {
            Sample sample = rollout.on(stage);
            stage.expect(nodes, Kind.NODE, Work::isProvisioned);
            return sample;
        }
    }

    private Sample driven(int nodes, Rollout rollout) throws IOException {
        return checked(nodes, stage -> {
            try (InstantJobs jobs = InstantJobs.bare(stage.api())) {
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
        api.patch(Kind.NODE.ref("", node), "", Json.object("metadata", Map.of("labels", Map.of(Work.NAME, value))));
    }

    private static Sample once(Stage stage, JsonNode strategy) throws IOException {
        stage.write("shim.json", List.of(Work.shim(strategy)));
        return stage.counting(() ->
                stage.settle("shim", "install", "--yes", "-f", "shim.json").await());
    }

    private static Sample fromAfar(Stage stage) throws IOException {
        try (Cable cable = new Cable(stage.api().connection().server().toString(), Duration.ofMillis(20))) {
            stage.routeThrough(cable);
            Sample sample = once(stage, AT_ONCE);
            if (!cable.wasUsed()) {
                throw new IllegalStateException("settle reached the API server without the delay");
            }
            return sample;
        }
    }

    /** From the Shim's creation until it is Ready, with the controller already leading. */
    private static Sample served(Stage stage) throws IOException {
        Server server = new Server(stage);
        server.startUp(0);
        return stage.counting(() -> server.drive(List.of(Work.shim(AT_ONCE))));
    }
}
