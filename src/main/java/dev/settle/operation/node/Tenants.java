package dev.settle.operation.node;

import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.operation.model.DrainPolicy;
import dev.settle.operation.model.Words;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The pods of a node, sorted by what a drain does with them. Those that stay are in no list.
 *
 * @param awaited left to finish by themselves
 * @param leaving already on their way out
 * @param objections a sentence for each pod that may not be evicted without an opt-in
 */
public record Tenants(
        List<KubeObject> evictable, List<KubeObject> awaited, List<KubeObject> leaving, List<String> objections) {

    private static final Source PODS = Source.of(Kind.POD)
            .keeping(Fields.of(
                    "spec.nodeName",
                    "spec.volumes.emptyDir",
                    "status.phase",
                    "status.conditions.type",
                    "status.conditions.status"));

    public static Tenants of(KubeObject node, DrainPolicy policy, View view) {
        return of(node, policy, Instant.MAX, view);
    }

    /** A pod that was made for a cordoned node tolerates that, or names the node. Evicted, it would only come back. */
    static Tenants of(KubeObject node, DrainPolicy policy, Instant cordonedSince, View view) {
        Tenants tenants = new Tenants(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Optional<Selector> waitFor = Optional.ofNullable(policy.waitFor()).map(Selector::of);
        for (KubeObject pod : view.where(PODS, "/spec/nodeName", node.name())) {
            if (stays(pod, view) || pod.created().isAfter(cordonedSince)) {
                continue;
            }
            if (pod.terminating()) {
                tenants.leaving.add(pod);
            } else if (waitFor.filter(selector -> selector.matches(pod)).isPresent()) {
                tenants.awaited.add(pod);
            } else if (isSettle(pod, view) && !controller(pod).isEmpty()) {
                // Its emptyDir holds nothing: all its state is in the cluster.
                tenants.evictable.add(pod);
            } else {
                objection(pod, policy).ifPresentOrElse(tenants.objections::add, () -> tenants.evictable.add(pod));
            }
        }
        return tenants;
    }

    public static String name(KubeObject pod) {
        return pod.namespace() + "/" + pod.name();
    }

    public static String names(List<KubeObject> pods) {
        return Words.some(pods.stream().map(Tenants::name).toList());
    }

    private static boolean stays(KubeObject pod, View view) {
        return List.of("Succeeded", "Failed").contains(pod.text("/status/phase"))
                || ControlPlane.isMirror(pod)
                || controller(pod).equals("DaemonSet")
                || (isSettle(pod, view) && (controller(pod).equals("Job") || !hasStandIn(pod, view)));
    }

    private static boolean isSettle(KubeObject pod, View view) {
        return pod.namespace().equals(view.systemNamespace())
                && (pod.label(KubeObject.MANAGED_BY).orElse("").equals("settle")
                        || pod.label("app.kubernetes.io/name").orElse("").equals("settle-controller"));
    }

    /** settle's controller is evicted only if another can take over: with none, nobody would uncordon the node. */
    private static boolean hasStandIn(KubeObject pod, View view) {
        return view.where(PODS, "/metadata/namespace", pod.namespace()).stream()
                .anyMatch(other -> other.owner().equals(pod.owner())
                        && other.is("Ready")
                        && !other.terminating()
                        && view.get(Nodes.ALL, other.text("/spec/nodeName"))
                                .filter(node ->
                                        !node.name().equals(pod.text("/spec/nodeName")) && !Nodes.isCordoned(node))
                                .isPresent());
    }

    private static Optional<String> objection(KubeObject pod, DrainPolicy policy) {
        if (controller(pod).isEmpty() && !policy.force()) {
            return Optional.of(
                    "pod " + name(pod) + " has no controller to replace it (drain.force or --force evicts it)");
        }
        boolean hasData = Json.items(pod.at("/spec/volumes")).stream().anyMatch(volume -> volume.has("emptyDir"));
        return hasData && !policy.deleteEmptyDirData()
                ? Optional.of(
                        "pod " + name(pod)
                                + " would lose its emptyDir data (drain.deleteEmptyDirData or --delete-emptydir-data allows it)")
                : Optional.empty();
    }

    /** The kind of the pod's controller; empty if it has none. */
    private static String controller(KubeObject pod) {
        return Json.items(pod.at("/metadata/ownerReferences")).stream()
                .filter(owner -> owner.path("controller").asBoolean())
                .map(owner -> owner.path("kind").asText())
                .findFirst()
                .orElse("");
    }
}
