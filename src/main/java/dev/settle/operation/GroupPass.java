package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.Summary;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.plan.Planner;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.util.List;
import java.util.Optional;

/** One pass over a group that has not ended. */
final class GroupPass {
    private GroupPass() {}

    static List<String> choose(GroupSpec spec, View view) {
        return Nodes.inWorkOrder(Nodes.selectedBy(spec, view), spec.topologyKey());
    }

    /** Freezes the nodes of a group that no operation owns. */
    static Step start(KubeObject group, View view) {
        Controls controls = Controls.of(group);
        List<String> nodes = choose(GroupSpec.of(group), view);
        Outcome outcome = new Outcome.Working("Starting", "starting");
        if (controls.stopping()) {
            outcome = Roots.abort(group, List.of(), view).outcome();
        } else if (String.join(",", nodes).length() > Planner.SIZE_LIMIT) {
            outcome = new Outcome.Failed("Refused", "the names of its nodes take more than 800 KiB; split the group");
        } else if (nodes.isEmpty()
                || controls.proposal().equals(GroupStatus.of(group).refusedAt())) {
            outcome = new Outcome.Failed(
                    "NoNodes", "no node matched; correct the selector or the labels, and " + controls.hint("retry"));
        }
        boolean starts = outcome instanceof Outcome.Working;
        Life life = starts
                ? Life.of(group).recover().start(view.now())
                : Life.of(group).reflecting(outcome);
        return Step.of(outcome)
                .recording(new GroupStatus(
                        life.phase(group),
                        life.startTime(),
                        null,
                        false,
                        life.errorReason(),
                        life.errorMessage(),
                        nodes.size(),
                        0,
                        0,
                        0,
                        0,
                        0,
                        controls.frozenDigest(group, starts),
                        starts ? null : controls.proposal(),
                        null,
                        starts ? String.join(",", nodes) : null,
                        null));
    }

    static Step advance(KubeObject group, Lineage lineage, View view) {
        Standing standing = new Standing(group, lineage, view);
        GroupStatus stored = GroupStatus.of(group);
        Life life = Life.of(group).start(view.now()).pause(lineage.controls().paused());
        Summary summary = null;
        Step step;
        Optional<String> refusal = standing.toStart().stream()
                .map(node -> Kinds.TASK.ref("", Kinds.childName(group, node)))
                .flatMap(task -> view.refusal(task).map(why -> task + " was refused: " + why).stream())
                .findFirst();
        String refusedAt = refusal.isPresent() ? lineage.controls().proposal() : stored.refusedAt();
        if (standing.isDone()) {
            summary = view.ownedBy(Kinds.TASKS, group).stream()
                    .map(task -> TaskStatus.of(task).summary())
                    .reduce(Summary.CLEAN, Summary::plus);
            life = life.complete(view.now());
            step = Step.of(success(group, summary));
        } else if (refusal.isPresent()) {
            step = Step.failed("Refused", refusal.get());
            life = life.reflecting(step.outcome());
        } else {
            step = Step.of(standing.outcome())
                    .doing(standing.toStart().stream()
                            .map(node -> Change.create(task(group, node)))
                            .toList())
                    .doing(standing.inTheWay()
                            .map(squatter -> Children.clear(squatter, group))
                            .orElse(List.of()));
            if (Lineage.isRoot(group) && step.outcome().reason().equals(Life.ABORTED)) {
                step = Roots.abort(group, GroupStatus.members(group), view);
            }
            life = life.reflecting(step.outcome());
        }
        GroupStatus status = new GroupStatus(
                life.phase(group),
                life.startTime(),
                life.completionTime(),
                life.paused(),
                life.errorReason(),
                life.errorMessage(),
                standing.nodes(),
                standing.running(),
                standing.succeeded(),
                standing.failed(),
                standing.invalid(),
                standing.leadingDone(),
                stored.specDigest(),
                refusedAt,
                refusal.orElse(stored.refusal()),
                stored.nodeSet(),
                summary);
        step = life.notingPause(group, step).progress(standing.succeeded(), standing.nodes());
        return life.equals(Life.of(group)) && refusal.isEmpty() ? step.reporting(status) : step.recording(status);
    }

    static Outcome success(KubeObject group, Summary summary) {
        return summary.outcome(Prose.count(GroupStatus.members(group).size(), "node") + " done");
    }

    private static KubeObject task(KubeObject group, String node) {
        GroupSpec.Template template = GroupSpec.of(group).template();
        TaskSpec spec = new TaskSpec(
                node, template.spec().commands(), null, template.spec().drain());
        return KubeObject.of(Kinds.TASK.ref("", Kinds.childName(group, node)), "spec", spec)
                .withLabels(template.labels())
                .withLabels(Children.inheritedLabels(group))
                .withAnnotations(template.annotations())
                .ownedBy(group);
    }
}
