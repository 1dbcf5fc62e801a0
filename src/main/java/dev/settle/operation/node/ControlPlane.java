package dev.settle.operation.node;

import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.Simulated;
import dev.settle.operation.model.Version;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The control plane, as its nodes and the mirrors of its static pods show it. */
public record ControlPlane(View view) {
    public static final Kind DAEMON_SET = new Kind("apps", "v1", "DaemonSet", "daemonsets", true);

    public static final String API_SERVER = "kube-apiserver";

    private static final Source PODS = Source.of(Kind.POD)
            .in("kube-system")
            .labelled(Selector.of(Map.of("tier", "control-plane")))
            .keeping(Fields.of(
                    "spec.nodeName", "spec.containers.image", "status.conditions.type", "status.conditions.status"));

    /** The version of whichever API server answers. */
    public record ServerVersion() implements Query<String> {
        @Override
        public String ask(Api api) {
            return api.getJson("/version").path("gitVersion").asText();
        }
    }

    static boolean isMirror(KubeObject pod) {
        return pod.annotation("kubernetes.io/config.mirror").isPresent();
    }

    /** The version in an image's tag. */
    public static Optional<Version> imageVersion(String image) {
        return Version.find(image.substring(image.lastIndexOf('/') + 1));
    }

    public List<KubeObject> nodes() {
        return view.list(Nodes.ALL).stream()
                .filter(ControlPlaneTurn::isControlPlane)
                .toList();
    }

    public Optional<KubeObject> pod(String component, KubeObject node) {
        return view.get(PODS, component + "-" + node.name()).filter(ControlPlane::isMirror);
    }

    /** Empty if the node shows no API server, or one whose image has no version in its tag. */
    public Optional<Version> shownVersion(KubeObject node) {
        return pod(API_SERVER, node).flatMap(pod -> imageVersion(pod.text("/spec/containers/0/image")));
    }

    /** A simulated node has no API server of its own, so it is taken to be at its kubelet's version. */
    public Optional<Version> version(KubeObject node) {
        return shownVersion(node)
                .or(() -> Simulated.marks(node) ? Nodes.version(node) : Version.find(view.ask(new ServerVersion())));
    }

    /** Asked for each worker of an upgrade, so it has sources of its own and does not go through all the nodes. */
    public Optional<Version> oldestVersion() {
        return Nodes.CONTROL_PLANE_LABELS.stream()
                .flatMap(label -> view.list(Nodes.ALL.labelled(Selector.parse(label))).stream())
                .flatMap(node -> version(node).stream())
                .min(Comparator.naturalOrder());
    }

    /**
     * Why a node is not healthy, if it is not.
     *
     * @param resources the extended resources that it must have
     */
    public Optional<String> problem(KubeObject node, Map<String, String> resources) {
        if (!node.is("Ready")) {
            return Optional.of(node.name() + " is not Ready");
        }
        for (Map.Entry<String, String> wanted : resources.entrySet()) {
            String has = node.at("/status/allocatable").path(wanted.getKey()).asText("0");
            if (new Quantity(has).compareTo(new Quantity(wanted.getValue())) < 0) {
                return Optional.of(
                        node.name() + " has " + has + " of its " + wanted.getValue() + " " + wanted.getKey());
            }
        }
        return ControlPlaneTurn.isControlPlane(node) ? podProblem(node) : Optional.empty();
    }

    private Optional<String> podProblem(KubeObject node) {
        List<KubeObject> pods =
                view.list(PODS).stream().filter(ControlPlane::isMirror).toList();
        // What one control-plane node runs, all of them should: a pod that is missing is no better than one that fails.
        return pods.stream()
                .flatMap(pod -> pod.label("component").stream())
                .distinct()
                .filter(Set.of(API_SERVER, "kube-controller-manager", "kube-scheduler", "etcd")::contains)
                .filter(component ->
                        pod(component, node).filter(pod -> pod.is("Ready")).isEmpty())
                .findFirst()
                .map(component -> component + " on " + node.name() + " is not Ready");
    }

    /** Why a node must not be disturbed now. All its peers must be healthy, or etcd could lose its quorum. */
    public Optional<String> objection(KubeObject node) {
        if (!ControlPlaneTurn.isControlPlane(node)) {
            return Optional.empty();
        }
        return nodes().stream()
                .filter(peer -> !peer.name().equals(node.name()))
                .flatMap(peer -> problem(peer, Map.of()).stream())
                .findFirst()
                .map(problem -> node.name() + " is left alone while " + problem);
    }
}
