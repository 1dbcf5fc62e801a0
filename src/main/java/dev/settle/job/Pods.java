package dev.settle.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a pod's status says about its containers. */
public final class Pods {
    private Pods() {}

    /** Without the init containers. */
    public static List<JsonNode> statuses(KubeObject pod) {
        return Json.items(pod.at("/status/containerStatuses"));
    }

    /** The init containers first. */
    public static List<JsonNode> allStatuses(KubeObject pod) {
        List<JsonNode> all = Json.items(pod.at("/status/initContainerStatuses"));
        all.addAll(statuses(pod));
        return all;
    }

    public static Optional<JsonNode> status(KubeObject pod, String container) {
        return statuses(pod).stream()
                .filter(status -> status.path("name").asText().equals(container))
                .findFirst();
    }

    /** The container's {@code terminated} state, once it has ended. */
    public static Optional<JsonNode> end(KubeObject pod, String container) {
        return status(pod, container).map(status -> status.path("state").get("terminated"));
    }

    public static Optional<Instant> endTime(KubeObject pod, String container) {
        return end(pod, container).flatMap(end -> Json.time(end.path("finishedAt")));
    }

    /** Whether the container has a log to read. */
    public static boolean hasStarted(KubeObject pod, String container) {
        return status(pod, container)
                .map(status -> status.path("state"))
                .filter(state -> state.has("running") || state.has("terminated"))
                .isPresent();
    }

    public static boolean isOver(KubeObject pod) {
        String phase = pod.text("/status/phase");
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    /** The phase can lag behind the containers by seconds. */
    static boolean runsNothing(KubeObject pod) {
        List<JsonNode> statuses = statuses(pod);
        return isOver(pod)
                || (statuses.size() >= pod.at("/spec/containers").size()
                        && statuses.stream()
                                .allMatch(status -> status.path("state").has("terminated")));
    }
}
