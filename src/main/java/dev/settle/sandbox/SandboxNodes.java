package dev.settle.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.sandbox.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Node objects of a sandbox: made up as kubeadm would label them, or copied from a real cluster. */
public final class SandboxNodes {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private SandboxNodes() {}

    /** {@code control-plane}, {@code control-plane-2} and so on, then {@code worker-1}, {@code worker-2} and so on. */
    public static List<KubeObject> of(int controlPlanes, int workers) {
        List<KubeObject> nodes = new ArrayList<>();
        for (int i = 1; i <= controlPlanes; i++) {
            nodes.add(controlPlane(i == 1 ? "control-plane" : "control-plane-" + i));
        }
        for (int i = 1; i <= workers; i++) {
            nodes.add(worker("worker-" + i));
        }
        return nodes;
    }

    public static KubeObject controlPlane(String name) {
        return worker(name)
                .withLabels(Map.of(CONTROL_PLANE, "", "node.kubernetes.io/exclude-from-external-load-balancers", ""))
                .with("spec", Json.object("taints", List.of(Map.of("key", CONTROL_PLANE, "effect", "NoSchedule"))));
    }

    /** Its kubelet has no version until it joins: it then takes the API server's. */
    public static KubeObject worker(String name) {
        Map<String, String> size = Map.of("cpu", "16", "memory", "64Gi", "ephemeral-storage", "200Gi", "pods", "110");
        ObjectNode status = Json.object(
                "capacity",
                size,
                "allocatable",
                size,
                "conditions",
                List.of(Simulation.condition("Ready", true, "KubeletReady", "kubelet is posting ready status")),
                "nodeInfo",
                Json.object(
                        "operatingSystem", "linux",
                        "architecture", "amd64",
                        "osImage", "settle sandbox",
                        "kernelVersion", "6.1.0",
                        "containerRuntimeVersion", "containerd://1.7.27"));
        return KubeObject.of(Kind.NODE.ref("", name), "status", status)
                .withLabels(Map.of(
                        "kubernetes.io/hostname", name, "kubernetes.io/os", "linux", "kubernetes.io/arch", "amd64"));
    }

    /**
     * The node as this sandbox registers it. A copy loses what ties it to its cluster, its addresses above all: the API
     * server would call them for logs.
     */
    static KubeObject joining(KubeObject node, String kubeletVersion, int kubeletPort) {
        ObjectNode status = node.at("/status") instanceof ObjectNode saved ? saved.deepCopy() : Json.object();
        status.remove("images");
        status.withObjectProperty("nodeInfo").putIfAbsent("kubeletVersion", Json.tree(kubeletVersion));
        status.setAll(Json.object(
                "addresses",
                        List.of(
                                Map.of("type", "InternalIP", "address", "127.0.0.1"),
                                Map.of("type", "Hostname", "address", node.name())),
                "daemonEndpoints", Map.of("kubeletEndpoint", Map.of("Port", kubeletPort))));
        return KubeObject.of(Kind.NODE.ref("", node.name()), "spec", node.json().get("spec"), "status", status)
                .withLabels(node.labels())
                .withAnnotations(node.annotations())
                .withAnnotations(Map.of(Simulation.SIMULATED, "true"));
    }
}
