package dev.settle.operation.node;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.Version;
import dev.settle.operation.model.Words;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Nodes, as far as operations care. */
public final class Nodes {
    public static final Source ALL = Source.of(Kind.NODE)
            .keeping(Fields.of(
                    "spec.unschedulable",
                    "status.allocatable",
                    "status.conditions.type",
                    "status.conditions.status",
                    "status.conditions.lastTransitionTime",
                    "status.nodeInfo.kubeletVersion",
                    "status.nodeInfo.architecture",
                    "status.nodeInfo.operatingSystem"));

    static final Set<String> CONTROL_PLANE_LABELS =
            Set.of("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master");

    private Nodes() {}

    public static boolean isLinux(KubeObject node) {
        return !node.text("/status/nodeInfo/operatingSystem").equals("windows");
    }

    public static boolean isCordoned(KubeObject node) {
        return node.at("/spec/unschedulable").asBoolean();
    }

    public static List<KubeObject> lockedBy(KubeObject task, View view) {
        return annotated(NodeLock.KEY, NodeLock.heldBy(task), view);
    }

    /** From an index, so that a change to any other node wakes nobody. */
    static List<KubeObject> annotated(String key, String value, View view) {
        return view.where(ALL, "/metadata/annotations/" + key.replace("/", "~1"), value);
    }

    public static String architecture(KubeObject node) {
        return node.text("/status/nodeInfo/architecture");
    }

    public static Optional<Version> version(KubeObject node) {
        return Version.find(node.text("/status/nodeInfo/kubeletVersion"));
    }

    /** The old and the new label of a control-plane node stand for each other, so that old manifests keep their meaning. */
    public static Predicate<KubeObject> matching(@Nullable JsonNode labelSelector) {
        Selector selector = labelSelector == null ? Selector.ALL : Selector.of(labelSelector);
        return node -> selector.matches((String key) -> node.label(key)
                .or(() -> Optional.of("")
                        .filter(value -> CONTROL_PLANE_LABELS.contains(key) && ControlPlaneTurn.isControlPlane(node))));
    }

    /** A group's nodes, in order of name. */
    public static List<KubeObject> selectedBy(GroupSpec spec, View view) {
        Set<String> names = Set.copyOf(spec.nodeNames());
        List<KubeObject> nodes = view.list(ALL).stream()
                .filter(matching(spec.nodeSelector()))
                .filter(node -> names.isEmpty() || names.contains(node.name()))
                .toList();
        int first = Math.min(1, nodes.size());
        return switch (Objects.requireNonNullElse(spec.nodeFilter(), GroupSpec.NodeFilter.All)) {
            case All -> nodes;
            case Head -> nodes.subList(0, first);
            case Tail -> nodes.subList(first, nodes.size());
        };
    }

    /** Their names in the order of the work: zone by zone if there is a key, and otherwise as given. */
    public static List<String> inWorkOrder(List<KubeObject> nodes, @Nullable String topologyKey) {
        return nodes.stream()
                .sorted(Comparator.comparing(node -> zone(node, topologyKey)))
                .map(KubeObject::name)
                .toList();
    }

    public static String zone(KubeObject node, @Nullable String topologyKey) {
        return topologyKey == null ? "" : node.label(topologyKey).orElse("");
    }

    /** Such as GPUs: what device plugins have to announce again after the kubelet restarts. */
    public static Map<String, String> extendedResources(KubeObject node) {
        Map<String, String> resources = new TreeMap<>(Json.strings(node.at("/status/allocatable")));
        resources
                .entrySet()
                .removeIf(entry ->
                        !entry.getKey().contains("/") || entry.getValue().equals("0"));
        return resources;
    }

    /** Which nodes are at which version, such as {@code v1.33.4: worker1; v1.34.3: cp}. */
    public static String versions(Collection<String> names, View view) {
        Map<String, List<String>> byVersion = new TreeMap<>();
        for (String name : names) {
            String version = view.get(ALL, name)
                    .map(node -> version(node).map(Version::toString).orElse("unknown"))
                    .orElse("gone");
            byVersion.computeIfAbsent(version, key -> new ArrayList<>()).add(name);
        }
        return byVersion.entrySet().stream()
                .map(entry -> entry.getKey() + " on " + Words.some(entry.getValue()))
                .collect(Collectors.joining("; "));
    }
}
