package dev.settle.serve.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.serve.Controller;
import java.util.List;
import java.util.Map;

/** Two replicas that meet the restricted Pod Security Standard. */
final class ControllerDeployment {
    static final String POD_LABEL = "app.kubernetes.io/name";
    /** Tells the pods of this installation from an earlier one's, whatever admission changes in them. */
    static final String POD_DIGEST = "settle.dev/pod-digest";

    /** An optional Secret whose keys become the controller's environment: a database, a proxy. */
    private static final String ENVIRONMENT_SECRET = "settle-environment";

    private static final int NON_ROOT = 65_532;
    private static final String PORT = "http";

    private ControllerDeployment() {}

    static KubeObject of(Ref ref, String image, List<String> arguments, List<String> pullSecrets) {
        Map<String, String> labels = Map.of(POD_LABEL, ref.name());
        JsonNode selector = Json.object("matchLabels", labels);
        JsonNode apart = Json.object("topologyKey", "kubernetes.io/hostname", "labelSelector", selector);
        // An upgrade drains every worker in turn; with only one, the controller that drives it must live elsewhere.
        JsonNode controlPlane = Json.object(
                "key", "node-role.kubernetes.io/control-plane", "operator", "Exists", "effect", "NoSchedule");
        JsonNode pod = Json.object(
                "serviceAccountName", ref.name(),
                "enableServiceLinks", false,
                "nodeSelector", Map.of("kubernetes.io/os", "linux"),
                "tolerations", List.of(controlPlane),
                "affinity",
                        Json.object(
                                "podAntiAffinity", Json.object(
                                        "preferredDuringSchedulingIgnoredDuringExecution",
                                        List.of(Json.object("weight", 100, "podAffinityTerm", apart)))),
                "securityContext",
                        Json.object(
                                "runAsNonRoot", true,
                                "runAsUser", NON_ROOT,
                                "runAsGroup", NON_ROOT,
                                "seccompProfile", Map.of("type", "RuntimeDefault")),
                "imagePullSecrets",
                        pullSecrets.isEmpty()
                                ? null
                                : pullSecrets.stream()
                                        .map(name -> Map.of("name", name))
                                        .toList(),
                "containers", List.of(container(image, arguments)),
                "volumes", List.of(Json.object("name", "tmp", "emptyDir", Map.of("sizeLimit", "256Mi"))));
        JsonNode metadata = Json.object("labels", labels, "annotations", Map.of(POD_DIGEST, Names.digest(pod)));
        JsonNode template = Json.object("metadata", metadata, "spec", pod);
        // A replica that crashes whenever it leads is ready for a moment, as a standby.
        return KubeObject.of(
                ref,
                "spec",
                Json.object("replicas", 2, "minReadySeconds", 5, "selector", selector, "template", template));
    }

    private static JsonNode container(String image, List<String> arguments) {
        return Json.object(
                "name", "controller",
                "image", image,
                "args", arguments,
                "env", List.of(Json.object("name", "HOME", "value", "/tmp")),
                "envFrom", List.of(Json.object("secretRef", Json.object("name", ENVIRONMENT_SECRET, "optional", true))),
                "ports", List.of(Json.object("name", PORT, "containerPort", Controller.DEFAULT_PORT)),
                "startupProbe", probe("/healthz", 1, 180),
                "livenessProbe", probe("/healthz", 20, 3),
                "readinessProbe", probe("/readyz", 5, 3),
                "resources",
                        Json.object(
                                "requests", Json.object("cpu", "50m", "memory", "192Mi"),
                                "limits", Map.of("memory", "1Gi")),
                "securityContext",
                        Json.object(
                                "allowPrivilegeEscalation", false,
                                "readOnlyRootFilesystem", true,
                                "capabilities", Map.of("drop", List.of("ALL"))),
                "terminationMessagePolicy", "FallbackToLogsOnError",
                "volumeMounts", List.of(Json.object("name", "tmp", "mountPath", "/tmp")));
    }

    private static JsonNode probe(String path, int periodSeconds, int failures) {
        return Json.object(
                "httpGet", Json.object("path", path, "port", PORT),
                "periodSeconds", periodSeconds,
                "timeoutSeconds", 5,
                "failureThreshold", failures);
    }
}
