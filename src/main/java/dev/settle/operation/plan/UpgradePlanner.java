package dev.settle.operation.plan;

import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An upgrade in kubeadm's documented order. It plans only what is left, so it also finishes one that was given up. */
final class UpgradePlanner {
    /** How many minors a kubelet may be behind the API server. */
    private static final int KUBELET_SKEW = 3;

    private final OperationSpec.Upgrade upgrade;
    private final Planner planner;
    private final View view;
    private final Version target;

    UpgradePlanner(OperationSpec.Upgrade upgrade, Planner planner, View view) {
        this.upgrade = upgrade;
        this.planner = planner;
        this.view = view;
        this.target = Version.parse(upgrade.kubernetesVersion());
    }

    /** @param server the node's API server; for a worker, the same as its kubelet */
    private record Member(KubeObject node, Version kubelet, Version server) {
        boolean isBehind(Version hop) {
            return kubelet.isBefore(hop) || server.isBefore(hop);
        }
    }

    void plan() throws Refusal {
        List<Member> controlPlane = members(planner.controlPlane());
        List<Member> workers =
                members(planner.workers().stream().filter(Nodes::isLinux).toList());
        List<Member> all =
                Stream.concat(controlPlane.stream(), workers.stream()).toList();
        List<Version> servers =
                controlPlane.stream().map(Member::server).sorted().toList();
        Version oldest = servers.get(0);
        Version newest = servers.get(servers.size() - 1);
        refuseSkew(all, oldest, newest);

        boolean catchUp = all.stream().anyMatch(member -> member.kubelet().minor() < oldest.minor());
        List<Version> hops = Hops.between(
                oldest,
                newest,
                catchUp,
                target,
                upgrade.via().stream().map(Version::parse).toList());
        if (upgrade.local() && hops.size() > 1) {
            throw new Refusal("binaries that are already in place serve one release, and this upgrade needs " + hops);
        }
        List<Action.Release> releases = hops.stream().map(upgrade::release).toList();
        planner.add(
                "00",
                "preflight",
                behind(all, target),
                List.of(Command.Type.PREFLIGHT.with(new Action.Preflight(releases, true))));
        for (Version hop : hops) {
            planner.add(hop + "-00", "backup", behind(all, hop), List.of(Command.Type.BACKUP.with(new Action.Plain())));
            controlPlane(controlPlane, hop);
            planner.add(hop + "-04", "upgrade-worker", behind(workers, hop), commands(Command.Type.UPGRADE_NODE, hop));
        }
    }

    private void controlPlane(List<Member> members, Version hop) {
        List<KubeObject> behind = behind(members, hop);
        if (behind.isEmpty()) {
            return;
        }
        List<KubeObject> rest = new ArrayList<>(behind);
        // Only a node that is wholly done proves that "upgrade apply" ended. Otherwise it runs, again if need be.
        if (behind.size() == members.size()) {
            KubeObject first = members.stream()
                    .filter(member -> !member.server().isBefore(hop))
                    .findFirst()
                    .orElse(members.get(0))
                    .node();
            rest.remove(first);
            planner.add(hop + "-01", "upgrade-apply", List.of(first), commands(Command.Type.UPGRADE_APPLY, hop));
        }
        planner.add(hop + "-02", "upgrade-cp", rest, commands(Command.Type.UPGRADE_NODE, hop));
        if (upgrade.upgradeKubeProxyAtLast()) {
            Command confirm = Command.Type.KUBE_PROXY.with(new Action.KubeProxy(hop.toString()));
            planner.add(hop + "-03", "upgrade-kube-proxy", behind.subList(0, 1), List.of(confirm));
        }
    }

    private List<Command> commands(Command.Type kubeadm, Version hop) {
        Action.OnNodes own = new Action.OnNodes(List.of());
        return List.of(
                Command.Type.KUBEADM.with(upgrade.release(hop)),
                kubeadm.with(new Action.Kubeadm(hop.toString(), false, false, upgrade.ignorePreflightErrors())),
                Command.Type.DRAIN.with(own),
                Command.Type.KUBELET.with(upgrade.release(hop)),
                Command.Type.UNCORDON.with(own));
    }

    private void refuseSkew(List<Member> members, Version oldest, Version newest) throws Refusal {
        if (target.major() != oldest.major()) {
            throw new Refusal("the cluster is at " + oldest + ", and " + target + " is of another major version");
        } else if (newest.minor() - oldest.minor() > 1) {
            throw new Refusal("the API servers are at " + oldest + " and " + newest + ", more than one minor apart");
        }
        for (Member member : members) {
            Version at = member.kubelet().isBefore(member.server()) ? member.server() : member.kubelet();
            if (target.isBefore(at)) {
                throw new Refusal(
                        target + " would be a downgrade: " + member.node().name() + " is at " + at);
            } else if (member.kubelet().minor() > newest.minor()) {
                throw new Refusal("the kubelet of " + member.node().name() + " is at " + member.kubelet()
                        + ", which is newer than the API server's " + newest);
            }
        }
        Set<String> included =
                members.stream().map(member -> member.node().name()).collect(Collectors.toSet());
        for (KubeObject node : view.list(Nodes.ALL)) {
            Version server = included.contains(node.name()) ? newest : target;
            Version kubelet = Nodes.version(node).orElse(server);
            if (server.minor() - kubelet.minor() > KUBELET_SKEW) {
                throw new Refusal("the kubelet of " + node.name() + " is at " + kubelet + ", more than " + KUBELET_SKEW
                        + " minors behind " + server + "; upgrade that node first");
            }
        }
    }

    private List<Member> members(List<KubeObject> nodes) throws Refusal {
        List<Member> members = new ArrayList<>();
        for (KubeObject node : nodes) {
            Optional<Version> kubelet = Nodes.version(node);
            Optional<Version> server =
                    ControlPlaneTurn.isControlPlane(node) ? new ControlPlane(view).version(node) : kubelet;
            if (kubelet.isEmpty() || server.isEmpty()) {
                throw new Refusal("cannot tell which version " + node.name() + " is at");
            }
            members.add(new Member(node, kubelet.get(), server.get()));
        }
        return members;
    }

    private static List<KubeObject> behind(List<Member> members, Version hop) {
        return members.stream()
                .filter(member -> member.isBehind(hop))
                .map(Member::node)
                .toList();
    }
}
