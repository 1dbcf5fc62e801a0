package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A job as Kueue sees it.
 *
 * @param owners the UIDs of what it stands for; that of a group of pods has each of them
 * @param clusterQueue where it holds quota; empty until it does
 * @param message why it is not admitted, in Kueue's words
 * @param usage the quota that it holds, by flavor
 * @param problem the amount that could not be read; empty if all could
 */
record KueueWorkload(
        KubeObject object,
        String uid,
        List<String> owners,
        String localQueue,
        String clusterQueue,
        boolean finished,
        boolean active,
        long priority,
        String message,
        Resources demand,
        Map<String, Resources> usage,
        String problem) {
    static final List<String> PATHS = Stream.concat(
                    Stream.of(
                            "spec.queueName",
                            "spec.priority",
                            "spec.active",
                            "spec.podSets.count",
                            "status.conditions",
                            "status.reclaimablePods",
                            "status.resourceRequests",
                            "status.admission.clusterQueue",
                            "status.admission.podSetAssignments.name",
                            "status.admission.podSetAssignments.count",
                            "status.admission.podSetAssignments.flavors",
                            "status.admission.podSetAssignments.resourceUsage"),
                    PodRequests.PATHS.stream().map(path -> "spec.podSets.template.spec." + path))
            .toList();

    static KueueWorkload of(KubeObject workload) {
        return workload.derive(KueueWorkload.class, KueueWorkload::read);
    }

    private static KueueWorkload read(KubeObject workload) {
        Map<String, Resources> usage = Map.of();
        Resources demand = Resources.NONE;
        String problem = "";
        try {
            usage = usage(workload);
            demand = demand(workload);
        } catch (IllegalArgumentException e) {
            problem = String.valueOf(e.getMessage());
        }
        String clusterQueue = workload.text("/status/admission/clusterQueue");
        boolean finished = workload.is("Finished");
        boolean active = workload.at("/spec/active").asBoolean(true);
        return new KueueWorkload(
                workload,
                workload.uid(),
                Stream.concat(
                                workload.label("kueue.x-k8s.io/job-uid").stream(),
                                workload.at("/metadata/ownerReferences").findValuesAsText("uid").stream())
                        .distinct()
                        .toList(),
                workload.text("/spec/queueName"),
                clusterQueue,
                finished,
                active,
                workload.at("/spec/priority").asLong(),
                message(workload, active, !finished && !clusterQueue.isEmpty()),
                demand,
                usage,
                problem);
    }

    boolean holdsQuota() {
        return !finished && !clusterQueue.isEmpty();
    }

    private static String message(KubeObject workload, boolean active, boolean holdsQuota) {
        if (!active) {
            return "its Workload " + workload.name() + " is deactivated";
        } else if (holdsQuota) {
            return workload.is("Admitted") ? "" : "it has quota, and waits for its admission checks";
        }
        return workload.condition("QuotaReserved")
                .map(KubeObject.Condition::message)
                .orElse("");
    }

    private static Resources demand(KubeObject workload) {
        Resources pods = Resources.NONE;
        Resources byTemplates = Resources.NONE;
        for (JsonNode set : workload.at("/spec/podSets")) {
            long count = Templates.count(set, "count");
            pods = pods.plus(Resources.of(Quantities.PODS, count));
            byTemplates = byTemplates.plus(
                    PodRequests.ofTemplate(set.at("/template/spec")).total().times(count));
        }
        // Kueue's own figure is after its transformations and exclusions, so it is the one that meets the quota.
        return Json.items(workload.at("/status/resourceRequests")).stream()
                .map(set -> Resources.parse(set.path("resources")))
                .reduce(Resources::plus)
                .orElse(byTemplates)
                .overriddenBy(pods);
    }

    private static Map<String, Resources> usage(KubeObject workload) {
        Map<String, Long> done = new HashMap<>();
        workload.at("/status/reclaimablePods")
                .forEach(set ->
                        done.put(set.path("name").asText(), set.path("count").asLong()));
        Map<String, Resources> usage = new HashMap<>();
        for (JsonNode set : workload.at("/status/admission/podSetAssignments")) {
            long count = Math.max(1, Templates.count(set, "count"));
            long givenBack = Math.min(count, done.getOrDefault(set.path("name").asText(), 0L));
            Resources admitted = Resources.parse(set.path("resourceUsage"));
            for (String name : admitted.names()) {
                long held = admitted.get(name) - admitted.get(name) / count * givenBack;
                usage.merge(set.path("flavors").path(name).asText(), Resources.of(name, held), Resources::plus);
            }
        }
        return usage;
    }
}
