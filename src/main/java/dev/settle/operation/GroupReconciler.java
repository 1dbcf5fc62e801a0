package dev.settle.operation;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.operation.model.Checks;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Summary;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.plan.Planner;
import dev.settle.operation.plan.Preview;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Makes a task for each node of a RuntimeTaskGroup, as many at a time as the group allows. */
final class GroupReconciler implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(
                        Kinds.GROUP,
                        GroupSpec.class,
                        GroupStatus.class,
                        Definition.Trait.RUNS_ONCE,
                        Definition.Trait.DISRUPTS,
                        Definition.Trait.PART)
                .withCategories(Kinds.CATEGORY)
                .withColumn("Phase", "string", ".status.phase")
                .withColumn("Nodes", "integer", ".status.nodes")
                .withColumn("Succeeded", "integer", ".status.succeededNodes")
                .withColumn("Failed", "integer", ".status.failedNodes");
    }

    @Override
    public List<Problem> check(KubeObject group) {
        return Checks.of(group);
    }

    @Override
    public boolean canAbsorb(KubeObject stored, KubeObject wanted) {
        return Roots.canAbsorb(stored, wanted);
    }

    @Override
    public boolean needsAgent(KubeObject group, View view) {
        return !Life.of(group).completed()
                && !group.terminating()
                && GroupSpec.of(group).template().spec().needsAgent();
    }

    @Override
    public List<String> preview(KubeObject group, View view) {
        return Roots.lastSteps(group, view).orElseGet(() -> steps(group, view));
    }

    private static List<String> steps(KubeObject group, View view) {
        GroupSpec spec = GroupSpec.of(group);
        List<String> nodes = Life.of(group).started() ? GroupStatus.members(group) : choose(spec, view);
        if (nodes.isEmpty()) {
            throw new BadInputException(group + " matches no node");
        }
        int concurrency = Objects.requireNonNullElse(spec.concurrency(), 1);
        return new Preview(group, view)
                .group(group.name(), nodes, concurrency, spec.template().spec())
                .lines();
    }

    @Override
    public Step reconcile(KubeObject group, View view) {
        boolean root = Lineage.isRoot(group);
        Life life = Life.of(group);
        if (group.terminating()) {
            return Roots.asDeleted(group, Roots.deleting(group, view));
        } else if (life.completed()) {
            Outcome success = success(
                    group, Objects.requireNonNullElse(GroupStatus.of(group).summary(), Summary.CLEAN));
            int nodes = GroupStatus.members(group).size();
            return (root ? Roots.finished(group, success) : Step.of(success)).progress(nodes, nodes);
        } else if (life.aborted()) {
            return Step.of(life.failure());
        }
        Optional<Lineage> lineage = Lineage.of(group, view);
        if (lineage.isEmpty()) {
            return Lineage.orphan(group);
        } else if (root) {
            return Roots.protect(group)
                    .orElseGet(() -> life.started() ? advance(group, lineage.get(), view) : start(group, view));
        }
        return OperationStatus.expects(lineage.get().root(), group)
                ? advance(group, lineage.get(), view)
                : Step.blocked("InvalidState", "its operation did not plan this group, so it is not run");
    }

    private static List<String> choose(GroupSpec spec, View view) {
        return Nodes.inWorkOrder(Nodes.selectedBy(spec, view), spec.topologyKey());
    }

    /** Freezes the nodes of a group that no operation owns. */
    private static Step start(KubeObject group, View view) {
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

    private static Step advance(KubeObject group, Lineage lineage, View view) {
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

    private static Outcome success(KubeObject group, Summary summary) {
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
