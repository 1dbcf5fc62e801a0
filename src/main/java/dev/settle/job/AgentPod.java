package dev.settle.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Pods that run {@code settle agent NAME}. The request travels in a variable, the report in the termination message. */
public final class AgentPod {
    private static final String HOST_ROOT = "/mnt/node-root";

    /** The kubelet would expand a dollar sign, and Java reads a variable as ASCII in an image with no locale. */
    private static final Pattern FRAGILE = Pattern.compile("[$\\P{ASCII}]");

    private AgentPod() {}

    /** An unprivileged container that runs an agent. */
    public static ObjectNode container(String image, String agent, Object request) {
        String json = FRAGILE.matcher(Json.text(request)).replaceAll(AgentPod::escaped);
        return Json.object(
                "name", "agent",
                "image", image,
                "args", List.of("agent", agent),
                "env", List.of(variable("SETTLE_REQUEST", json)),
                "terminationMessagePolicy", "FallbackToLogsOnError");
    }

    /**
     * The spec of a pod that runs an agent as root on one node, with no API token. It tolerates every taint and asks
     * for no resources, so that a cordoned or full node still takes it.
     */
    public static ObjectNode onNode(String node, String image, String agent, Object request, List<String> pullSecrets) {
        ObjectNode container = container(image, agent, request);
        container.withArrayProperty("env").add(variable("SETTLE_HOST_ROOT", HOST_ROOT));
        container.setAll(Json.object(
                "securityContext", Json.object("privileged", true, "runAsUser", 0),
                "volumeMounts", List.of(Json.object("name", "host", "mountPath", HOST_ROOT))));
        return Json.object(
                "nodeName", node,
                "hostPID", true,
                "hostNetwork", true,
                "automountServiceAccountToken", false,
                "enableServiceLinks", false,
                "tolerations", List.of(Json.object("operator", "Exists")),
                "imagePullSecrets", pullSecrets.isEmpty()
                        ? null
                        : pullSecrets.stream().map(name -> Map.of("name", name)).toList(),
                "containers", List.of(container),
                "volumes", List.of(Json.object("name", "host", "hostPath", Json.object("path", "/"))));
    }

    private static String escaped(MatchResult match) {
        return match.group()
                .chars()
                .mapToObj(unit -> "\\\\u%04x".formatted(unit))
                .collect(Collectors.joining());
    }

    private static ObjectNode variable(String name, String value) {
        return Json.object("name", name, "value", value);
    }
}
