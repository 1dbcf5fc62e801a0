package dev.settle.bench.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A busy cluster: Volcano's queues, and Jobs in them whose pods run. */
public final class QueuedJobs {
    public static final Kind QUEUE = new Kind("scheduling.volcano.sh", "v1beta1", "Queue", "queues", false);
    public static final int QUEUES = 10;

    private QueuedJobs() {}

    /** The Jobs are {@code job-0} and so on, and go round the nodes. */
    public static void add(Api api, int nodes, int jobs, int podsInAJob) {
        addQueues(api);
        Stage.inParallel(jobs, i -> addJob(api, i, Stage.node(i % nodes), podsInAJob));
    }

    /** A Job that no node has room for. */
    public static void addTooLarge(Api api, String name) {
        JsonNode container = Json.object(
                "name", "train", "image", Work.IMAGE, "resources", Map.of("requests", Map.of("cpu", "1000")));
        JsonNode pod = Json.object("restartPolicy", "Never", "containers", List.of(container));
        api.create(KubeObject.of(Kind.JOB.ref("default", name), "spec", Map.of("template", Map.of("spec", pod))));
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

    private static void addJob(Api api, int index, String node, int pods) {
        Map<String, String> queue = Map.of("scheduling.volcano.sh/queue-name", "team-" + index % QUEUES);
        JsonNode container = Json.object(
                "name", "train",
                "image", Work.IMAGE,
                "env", IntStream.range(0, 10)
                        .mapToObj(i -> Map.of("name", "OPTION_" + i, "value", "v".repeat(30)))
                        .toList(),
                "resources", Map.of("requests", Map.of("cpu", "500m", "memory", "1Gi")));
        ObjectNode pod = Json.object("restartPolicy", "Never", "containers", List.of(container));
        JsonNode spec = Json.object(
                "parallelism", pods,
                "completions", pods,
                "template", Json.object("metadata", Map.of("annotations", queue), "spec", pod));
        KubeObject job = api.create(KubeObject.of(Kind.JOB.ref("default", "job-" + index), "spec", spec)
                .withAnnotations(queue));
        pod.put("nodeName", node);
        for (int i = 0; i < pods; i++) {
            KubeObject created = api.create(KubeObject.of(Kind.POD.ref("default", job.name() + "-" + i), "spec", pod)
                    .ownedBy(job)
                    .withMetadata("labels", job.at("/spec/template/metadata/labels"))
                    .withAnnotations(queue));
            api.patch(created.ref(), "status", Json.object("status", Map.of("phase", "Running")));
        }
    }
}
