package dev.settle.shim;

import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods that would lose their runtime, as {@code namespace/name}, by node. */
record PodsInUse(Map<String, List<String>> byNode) {

    private static final Source PODS = Source.of(Kind.POD)
            .where("status.phase!=Succeeded,status.phase!=Failed")
            .keeping(Fields.of("spec.nodeName", "spec.runtimeClassName"));

    /** Pods are read only while there is something to remove. */
    static PodsInUse of(Shim shim, Survey survey, View view) {
        if (shim.isOrphaning() || survey.losingRuntime().isEmpty()) {
            return new PodsInUse(Map.of());
        }
        Stream<String> sameHandler = view.list(RuntimeClasses.ALL).stream()
                .filter(other -> other.text("/handler").equals(shim.handler()) || other.isOwnedBy(shim.object()))
                .map(KubeObject::name);
        return new PodsInUse(Stream.concat(Stream.of(shim.spec().runtimeClass().name()), sameHandler)
                .distinct()
                .flatMap(name -> view.where(PODS, "/spec/runtimeClassName", name).stream())
                .collect(Collectors.groupingBy(
                        pod -> pod.text("/spec/nodeName"),
                        Collectors.mapping(pod -> pod.namespace() + "/" + pod.name(), Collectors.toList()))));
    }

    List<String> on(ShimNode node) {
        return byNode.getOrDefault(node.name(), List.of());
    }

    List<String> onAny(Stream<Placement> placements) {
        return byNode.isEmpty()
                ? List.of()
                : placements.flatMap(placement -> on(placement.node()).stream()).toList();
    }
}
