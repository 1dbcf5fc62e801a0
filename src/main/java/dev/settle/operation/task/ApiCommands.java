package dev.settle.operation.task;

import dev.settle.cluster.Durations;
import dev.settle.cluster.Fields;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.job.NodeLock;
import dev.settle.job.Simulated;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.DrainPolicy;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.Version;
import dev.settle.operation.model.Words;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Cordons;
import dev.settle.operation.node.Drain;
import dev.settle.operation.node.Finding;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.node.Tenants;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The commands that need only the API. They keep no state but times, so they can stop at any moment. */
record ApiCommands(KubeObject task, KubeObject node, Lineage lineage, Ledger ledger, View view) {
    private static final Source KUBE_PROXY = Source.of(ControlPlane.DAEMON_SET)
            .in("kube-system")
            .where("metadata.name=kube-proxy")
            .keeping(Fields.of("spec.template.spec.containers.image"));
    private static final Duration KUBE_PROXY_PATIENCE = Duration.ofMinutes(1);
    private static final Duration READY_PATIENCE = Duration.ofMinutes(10);

    Finding advance(Command command, Instant since) {
        return switch (command.type()) {
            case PASS -> new Finding.Done("passed");
            case FAIL -> new Finding.Failed("this command always fails");
            case WAIT -> waitFor(command.as(Action.Wait.class), since);
            case DRAIN -> drain(command.as(Action.OnNodes.class), since);
            case UNCORDON -> onEach(command.as(Action.OnNodes.class), this::uncordon);
            case KUBE_PROXY -> kubeProxy(command.as(Action.KubeProxy.class), since);
            default -> throw new IllegalArgumentException(command.type().key() + " runs on the node");
        };
    }

    /** The same in a dry run. */
    Finding check(Command command) {
        if (command.type() != Command.Type.DRAIN) {
            return new Finding.Done("nothing to check");
        }
        return onEach(command.as(Action.OnNodes.class), target -> {
            List<String> obstacles = new Drain(target, policy(), view).obstacles();
            return obstacles.isEmpty()
                    ? new Finding.Done(target.name() + " can be drained")
                    : new Finding.Failed("a drain of " + target.name() + " would be blocked: " + Words.some(obstacles));
        });
    }

    /** What a preflight can tell without the node. */
    Optional<String> objection(Action.Preflight preflight) {
        List<String> objections =
                preflight.drainable() ? Tenants.of(node, policy(), view).objections() : List.of();
        return new ControlPlane(view)
                .problem(node, Map.of())
                .or(() -> objections.isEmpty()
                        ? Optional.empty()
                        : Optional.of("a drain of " + node.name() + " would be refused: " + Words.some(objections)));
    }

    Finding drain(Action.OnNodes targets, Instant since) {
        boolean cordoned = targets.orElse(node.name()).stream()
                .allMatch(name ->
                        view.get(Nodes.ALL, name).filter(Nodes::isCordoned).isPresent());
        Instant cordonedSince = ledger.cordoned(cordoned, view.now());
        return onEach(
                targets,
                target -> new ControlPlane(view)
                        .objection(target)
                        .<Finding>map(why -> Finding.waitUntil(
                                since, policy().timeoutOrDefault(), "ControlPlaneUnhealthy", why, view))
                        .orElseGet(
                                () -> new Drain(target, policy(), view).advance(lineage.root(), since, cordonedSince)));
    }

    private Finding uncordon(KubeObject target) {
        // A task that only uncordons is there to end what an earlier operation began.
        boolean ours = Cordons.isBy(target, lineage.root())
                || (target.annotation(Cordons.KEY).isPresent()
                        && !TaskSpec.of(task).has(Command.Type.DRAIN));
        Optional<String> holder = NodeLock.blocker(target, task, view);
        if (ours && holder.isPresent()) {
            return new Finding.Waiting("NodeLocked", target.name() + " is locked by " + holder.get());
        } else if (ours) {
            return new Finding.Waiting("Uncordoning", "uncordoning " + target.name(), Cordons.uncordon(target));
        }
        return new Finding.Done(target.name()
                + (Nodes.isCordoned(target) ? " stays cordoned: someone else did that" : " is schedulable"));
    }

    private Finding onEach(Action.OnNodes targets, Function<KubeObject, Finding> work) {
        List<String> done = new ArrayList<>();
        for (String name : targets.orElse(node.name())) {
            Finding finding =
                    view.get(Nodes.ALL, name).map(work).orElseGet(() -> new Finding.Failed("there is no node " + name));
            if (!(finding instanceof Finding.Done end)) {
                return finding;
            }
            done.add(end.message());
        }
        return new Finding.Done(Words.some(done));
    }

    private Finding waitFor(Action.Wait wait, Instant since) {
        Instant from = since;
        if (wait.nodeReady()) {
            from = node.condition("Ready")
                    .flatMap(KubeObject.Condition::since)
                    .filter(since::isBefore)
                    .orElse(since);
            if (!node.is("Ready")) {
                return Finding.waitUntil(from, READY_PATIENCE, "Soaking", node.name() + " is not Ready", view);
            }
        }
        Instant end = from.plusSeconds(wait.seconds());
        return wait.seconds() == 0 || view.hasPassed(end)
                ? new Finding.Done("waited " + Durations.format(Duration.ofSeconds(wait.seconds())))
                : new Finding.Waiting(wait.nodeReady() ? "Soaking" : "Waiting", "waiting until " + end);
    }

    private Finding kubeProxy(Action.KubeProxy command, Instant since) {
        Optional<KubeObject> daemonSet = view.get(KUBE_PROXY, "kube-proxy");
        if (daemonSet.isEmpty() || Simulated.marks(node)) {
            return new Finding.Done("there is no kube-proxy DaemonSet to check");
        }
        String image = daemonSet.get().text("/spec/template/spec/containers/0/image");
        Optional<Version> wanted = command.version().or(new ControlPlane(view)::oldestVersion);
        String problem = "kube-proxy, which kubeadm upgrades after the last API server, still has the image " + image;
        return ControlPlane.imageVersion(image).equals(wanted)
                ? new Finding.Done("kube-proxy has the image " + image)
                : Finding.waitUntil(since, KUBE_PROXY_PATIENCE, "Verifying", problem, view);
    }

    private DrainPolicy policy() {
        return lineage.drainPolicy(TaskSpec.of(task));
    }
}
