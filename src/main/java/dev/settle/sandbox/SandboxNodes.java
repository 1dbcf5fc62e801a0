package dev.settle.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Spelling;
import dev.settle.job.Simulated;
import dev.settle.sandbox.sim.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The Node objects of a sandbox: made up as kubeadm would label them, or copied from a real cluster. */
public final class SandboxNodes {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private static final int LIMIT = 10_000;

    private SandboxNodes() {}

    /** One control-plane node, and the rest workers. If it is alone, it takes users' pods too. */
    public static List<KubeObject> counting(int nodes) {
        checkCount(nodes);
        return nodes == 1 ? List.of(controlPlane("control-plane").with("spec", Json.object())) : of(1, nodes - 1);
    }

    /** From what {@code kubectl get nodes -o yaml} printed. */
    public static List<KubeObject> copiedFrom(List<Document> saved) {
        checkCount(saved.size());
        Map<String, KubeObject> nodes = new LinkedHashMap<>();
        for (Document document : saved) {
            if (!document.apiVersion().equals("v1") || !document.kind().equals("Node")) {
                throw new BadInputException(
                        document.location() + ": this is not a Node; save them with `kubectl get nodes -o yaml`");
            }
            KubeObject node = new KubeObject(Kind.NODE, (ObjectNode) document.json());
            if (!Names.isDnsSubdomain(node.name())) {
                throw new BadInputException(
                        document.location() + ": " + Spelling.quote(node.name()) + " is not a node's name");
            } else if (nodes.put(node.name(), copy(node)) != null) {
                throw new BadInputException(document.location() + ": node " + node.name() + " is listed twice");
            }
        }
        return List.copyOf(nodes.values());
    }

    /** Without its identity in the other cluster, and without its list of images, which is most of its size. */
    private static KubeObject copy(KubeObject node) {
        ObjectNode status = node.at("/status") instanceof ObjectNode saved ? saved.deepCopy() : Json.object();
        return KubeObject.of(node.ref(), "spec", node.json().get("spec"), "status", status.without("images"))
                .withLabels(node.labels())
                .withAnnotations(node.annotations());
    }

    private static void checkCount(int nodes) {
        if (nodes < 1 || nodes > LIMIT) {
            throw new BadInputException("a sandbox has from 1 to " + LIMIT + " nodes, not " + nodes);
        }
    }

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
                "capacity", size,
                "allocatable", size,
                "conditions",
                List.of(Simulation.condition("Ready", true, "KubeletReady", "kubelet is posting ready status")),
                "nodeInfo", Json.object(
                        "operatingSystem", "linux",
                        "architecture", "amd64",
                        "osImage", "settle sandbox",
                        "kernelVersion", "6.1.0",
                        "containerRuntimeVersion", "containerd://1.7.27"));
        return KubeObject.of(Kind.NODE.ref("", name), "status", status)
                .withLabels(Map.of(
                        "kubernetes.io/hostname", name, "kubernetes.io/os", "linux", "kubernetes.io/arch", "amd64"));
    }

    /** The node as this sandbox registers it. Its own addresses go: the API server would call them for logs. */
    static KubeObject joining(KubeObject node, String kubeletVersion, int kubeletPort) {
        ObjectNode status = node.json().deepCopy().withObjectProperty("status");
        status.withObjectProperty("nodeInfo").putIfAbsent("kubeletVersion", Json.tree(kubeletVersion));
        status.setAll(Json.object(
                "addresses",
                        List.of(
                                Map.of("type", "InternalIP", "address", "127.0.0.1"),
                                Map.of("type", "Hostname", "address", node.name())),
                "daemonEndpoints", Map.of("kubeletEndpoint", Map.of("Port", kubeletPort))));
        return node.with("status", status).withAnnotations(Map.of(Simulated.ANNOTATION, "true"));
    }
}
