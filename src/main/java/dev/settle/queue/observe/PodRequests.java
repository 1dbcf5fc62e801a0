package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What kube-scheduler sets aside for a pod, and its parts.
 *
 * @param init the most that a plain init container needs, with the sidecars that run beside it
 */
public record PodRequests(
        Resources containers, Resources sidecars, Resources init, Resources podLevel, Resources overhead) {
    /** The paths under a template's spec that are read. */
    static final List<String> PATHS = List.of(
            "containers.resources",
            "initContainers.resources",
            "initContainers.restartPolicy",
            "resources",
            "overhead");

    public static PodRequests ofTemplate(JsonNode spec) {
        return of(spec, MissingNode.getInstance());
    }

    public static PodRequests of(JsonNode spec, JsonNode status) {
        boolean infeasible = isResizeInfeasible(status);
        Resources containers = Resources.NONE;
        for (JsonNode container : spec.path("containers")) {
            containers = containers.plus(resized(container, status.path("containerStatuses"), infeasible));
        }
        Resources sidecars = Resources.NONE;
        Resources init = Resources.NONE;
        for (JsonNode container : spec.path("initContainers")) {
            if (container.path("restartPolicy").asText().equals("Always")) {
                sidecars = sidecars.plus(resized(container, status.path("initContainerStatuses"), infeasible));
            } else {
                init = init.max(requested(container).plus(sidecars));
            }
        }
        Resources podLevel = spec.has("resources")
                ? podLevel(spec.path("resources"), containers.plus(sidecars).max(init))
                : Resources.NONE;
        return new PodRequests(containers, sidecars, init, podLevel, Resources.parse(spec.path("overhead")));
    }

    public Resources total() {
        return containers.plus(sidecars).max(init).overriddenBy(podLevel).plus(overhead);
    }

    /** For people. Empty if the total is just the containers' sum. */
    public Map<String, String> parts() {
        if (total().equals(containers)) {
            return Map.of();
        }
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("containers", containers.toString());
        parts.put("sidecars", sidecars.toString());
        parts.put("init", init.toString());
        parts.put("pod", podLevel.toString());
        parts.put("overhead", overhead.toString());
        parts.values().removeIf(String::isEmpty);
        return parts;
    }

    /** The API server copies a limit to a missing request, but only once a template has become a pod. */
    private static Resources requested(JsonNode container) {
        JsonNode resources = container.path("resources");
        return Resources.parse(resources.path("limits")).overriddenBy(Resources.parse(resources.path("requests")));
    }

    private static Resources podLevel(JsonNode resources, Resources ofContainers) {
        return Resources.parse(resources.path("limits"))
                .only(name -> !ofContainers.has(name))
                .overriddenBy(Resources.parse(resources.path("requests")))
                .only(name ->
                        name.equals(Quantities.CPU) || name.equals(Quantities.MEMORY) || name.startsWith("hugepages-"));
    }

    /** During a resize a container may hold the old amount or the new, so the larger counts. */
    private static Resources resized(JsonNode container, JsonNode statuses, boolean infeasible) {
        for (JsonNode status : statuses) {
            if (status.path("name").equals(container.path("name")) && status.hasNonNull("resources")) {
                Resources held = Resources.parse(status.path("resources").path("requests"))
                        .max(Resources.parse(status.path("allocatedResources")));
                return infeasible ? held : held.max(requested(container));
            }
        }
        return requested(container);
    }

    private static boolean isResizeInfeasible(JsonNode status) {
        for (JsonNode condition : status.path("conditions")) {
            if (condition.path("type").asText().equals("PodResizePending")) {
                return condition.path("reason").asText().equals("Infeasible");
            }
        }
        return false;
    }
}
