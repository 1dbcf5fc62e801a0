package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Places pods by node selector, required node affinity and taints, in turn. Nothing runs, so resources are ignored. */
final class Scheduler {
    private static final Kind BINDING = new Kind("", "v1", "Binding", "bindings", true);

    private final Api api;
    private final Cache nodes;
    private final AtomicInteger turn = new AtomicInteger();

    Scheduler(Api api, Cache nodes) {
        this.api = api;
        this.nodes = nodes;
    }

    void schedule(KubeObject pod) {
        if (!pod.at("/spec/schedulingGates").isEmpty()) {
            return;
        }
        List<KubeObject> candidates = nodes.read(Slice.ALL);
        Map<String, Integer> objections = new TreeMap<>();
        int first = turn.getAndIncrement();
        for (int i = 0; i < candidates.size(); i++) {
            KubeObject node = candidates.get(Math.floorMod(first + i, candidates.size()));
            Optional<String> objection = objection(pod, node);
            if (objection.isEmpty()) {
                api.create(
                        KubeObject.of(BINDING.ref(pod.namespace(), pod.name()), "target", Map.of("name", node.name()))
                                .withMetadata("uid", pod.uid()));
                return;
            }
            objections.merge(objection.get(), 1, Integer::sum);
        }
        String message = candidates.isEmpty()
                ? "no nodes available to schedule pods"
                : objections.entrySet().stream()
                        .map(objection -> objection.getValue() + " node(s) " + objection.getKey())
                        .collect(Collectors.joining(", ", "0/" + candidates.size() + " nodes are available: ", "."));
        if (pod.condition("PodScheduled")
                .filter(known -> known.message().equals(message))
                .isEmpty()) {
            List<JsonNode> conditions = new ArrayList<>(Json.items(pod.at("/status/conditions")));
            Conditions.set(conditions, "PodScheduled", false, "Unschedulable", message);
            api.patch(
                    pod.ref(),
                    "status",
                    Json.object(
                            "metadata", Map.of("resourceVersion", pod.resourceVersion()),
                            "status", Map.of("conditions", conditions)));
        }
    }

    private static Optional<String> objection(KubeObject pod, KubeObject node) {
        if (node.at("/spec/unschedulable").asBoolean() && !tolerates(pod, taint("node.kubernetes.io/unschedulable"))) {
            return Optional.of("were unschedulable");
        }
        List<JsonNode> taints = new ArrayList<>(Json.items(node.at("/spec/taints")));
        if (!node.is("Ready")) {
            taints.add(taint("node.kubernetes.io/not-ready"));
        }
        for (JsonNode taint : taints) {
            if (!taint.path("effect").asText().equals("PreferNoSchedule") && !tolerates(pod, taint)) {
                return Optional.of("had untolerated taint {" + taint.path("key").asText() + ": "
                        + taint.path("value").asText() + "}");
            }
        }
        JsonNode terms =
                pod.at("/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms");
        boolean wanted = Selector.of(Json.strings(pod.at("/spec/nodeSelector"))).matches(node)
                && (terms.isEmpty() || Json.items(terms).stream().anyMatch(term -> matches(term, node)));
        return wanted ? Optional.empty() : Optional.of("didn't match Pod's node affinity/selector");
    }

    private static boolean matches(JsonNode term, KubeObject node) {
        return Selector.of(term).matches(node)
                && Selector.of(Json.object("matchExpressions", term.get("matchFields")))
                        .matches(Map.of("metadata.name", node.name()));
    }

    private static JsonNode taint(String key) {
        return Json.object("key", key, "effect", "NoSchedule");
    }

    private static boolean tolerates(KubeObject pod, JsonNode taint) {
        return Json.items(pod.at("/spec/tolerations")).stream()
                .anyMatch(toleration ->
                        (!toleration.has("key") || toleration.path("key").equals(taint.path("key")))
                                && (!toleration.has("effect")
                                        || toleration.path("effect").equals(taint.path("effect")))
                                && (toleration.path("operator").asText().equals("Exists")
                                        || toleration
                                                .path("value")
                                                .asText()
                                                .equals(taint.path("value").asText())));
    }
}
