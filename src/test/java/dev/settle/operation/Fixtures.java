package dev.settle.operation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.operation.node.Budgets;
import java.util.List;
import java.util.Map;

/** Objects for the tests of operations. */
public final class Fixtures {
    public static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private Fixtures() {}

    public static JsonNode yaml(String text) {
        return Manifests.parse("value: " + text, "test").get(0).json().get("value");
    }

    /** @param spec in YAML's flow style, without the outer braces */
    public static KubeObject object(Kind kind, String name, String spec) {
        return KubeObject.of(kind.ref("", name), "spec", yaml("{" + spec + "}"));
    }

    /** The spec of a workflow of one group, named {@code g}, on every node. */
    public static String workflow(String commands) {
        return workflow("", commands);
    }

    public static String workflow(String groupFields, String commands) {
        return "custom: {workflow: [" + entry("g", groupFields, commands) + "]}";
    }

    public static String entry(String name, String fields, String commands) {
        return "{metadata: {name: " + name + "}, spec: {" + (fields.isEmpty() ? "" : fields + ", ")
                + "template: {spec: {commands: [" + commands + "]}}}}";
    }

    /** A Ready node. It belongs to the control plane if its name starts with {@code cp}. */
    public static KubeObject node(String name, String version) {
        JsonNode status = Json.object(
                "nodeInfo", Map.of("kubeletVersion", version, "architecture", "amd64"), "conditions", ready(true));
        return KubeObject.of(Kind.NODE.ref("", name), "status", status)
                .withLabels(name.startsWith("cp") ? Map.of(CONTROL_PLANE, "") : Map.of());
    }

    public static JsonNode ready(boolean ready) {
        return Json.array(List.of(Map.of("type", "Ready", "status", ready ? "True" : "False")));
    }

    public static KubeObject apiServer(String node, String version) {
        return KubeObject.of(
                        Kind.POD.ref("kube-system", "kube-apiserver-" + node),
                        "spec",
                        Map.of(
                                "nodeName", node,
                                "containers", List.of(Map.of("image", "mirror:5000/kube-apiserver:" + version))),
                        "status", Map.of("conditions", ready(true)))
                .withLabels(Map.of("tier", "control-plane", "component", "kube-apiserver"))
                .withAnnotations(Map.of("kubernetes.io/config.mirror", "hash"));
    }

    /** A Ready pod, labelled {@code app: NAME}, with a controller of this kind or with none. */
    public static KubeObject pod(String namespace, String name, String node, String controller) {
        KubeObject pod = KubeObject.of(
                        Kind.POD.ref(namespace, name),
                        "spec",
                        Map.of(
                                "nodeName", node,
                                "containers", List.of(Map.of("name", "main", "image", "example.test/app:1"))),
                        "status", Map.of("phase", "Running", "conditions", ready(true)))
                .withLabels(Map.of("app", name));
        Map<String, Object> owner = Map.of(
                "apiVersion", "apps/v1", "kind", controller, "name", "owner", "uid", "owner-uid", "controller", true);
        return controller.isEmpty() ? pod : pod.withMetadata("ownerReferences", List.of(owner));
    }

    public static KubeObject budget(String namespace, String name, String app, int allowed) {
        return KubeObject.of(
                Budgets.KIND.ref(namespace, name),
                "spec",
                Map.of("minAvailable", 1, "selector", Map.of("matchLabels", Map.of("app", app))),
                "status",
                Map.of("disruptionsAllowed", allowed));
    }
}
