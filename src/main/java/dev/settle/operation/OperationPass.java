package dev.settle.operation;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.operation.model.Checks;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.Summary;
import dev.settle.operation.model.Version;
import dev.settle.operation.model.Words;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.plan.Planner;
import dev.settle.operation.plan.Refusal;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Status;
import dev.settle.text.Prose;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over an operation that has not ended. */
final class OperationPass {
    private final KubeObject operation;
    private final View view;
    private final Controls controls;
    private final OperationStatus stored;
    private final Lineage lineage;

    private Life life;
    private @Nullable Plan plan;
    private @Nullable String refusedAt;
    private @Nullable Summary summary;
    private int succeeded;
    private int running;
    private int failed;
    private int invalid;
    private int tasksDone;

    OperationPass(KubeObject operation, View view) {
        this.operation = operation;
        this.view = view;
        this.controls = Controls.of(operation);
        this.stored = OperationStatus.of(operation);
        this.lineage = new Lineage(operation, Optional.empty());
        this.life = Life.of(operation).pause(controls.paused());
        this.plan = stored.plan();
    }

    Step decide() {
        Step step = plan == null ? start() : advance(plan);
        life = life.reflecting(step.outcome());
        List<Plan.Group> groups = plan == null ? List.of() : plan.groups();
        OperationStatus status = new OperationStatus(
                life.phase(operation),
                life.startTime(),
                life.completionTime(),
                life.paused(),
                life.errorReason(),
                life.errorMessage(),
                groups.size() + invalid,
                running,
                succeeded,
                failed,
                invalid,
                controls.frozenDigest(operation, plan != null),
                refusedAt,
                plan,
                backups(),
                summary);
        step = life.notingPause(operation, step)
                .progress(
                        tasksDone,
                        groups.stream().mapToInt(Plan.Group::nodeCount).sum());
        boolean same = life.equals(Life.of(operation))
                && succeeded == stored.succeededGroups()
                && Objects.equals(refusedAt, stored.refusedAt());
        return same ? step.reporting(status) : step.recording(status);
    }

    private @Nullable String backups() {
        return plan != null && plan.has(Command.Type.BACKUP) && !controls.dryRun() ? lineage.backups() : null;
    }

    private Step start() {
        if (controls.stopping()) {
            return Roots.abort(operation, List.of(), view);
        } else if (life.started()) {
            return Step.failed(
                    "InvalidState",
                    "another controller began this operation, and what it did is not known; apply it with --rerun");
        }
        // A refused upgrade must not begin by itself on the day that the cluster comes to allow it.
        String request = controls.proposal();
        if (request.equals(stored.refusedAt())) {
            refusedAt = request;
            return Step.of(life.failure());
        }
        // A plan reads every node, and would be made anew for each change to any of them for as long as the wait lasts.
        Optional<Outcome> standing = Status.current(operation)
                .filter(last -> controls.hold()
                        .map(last::equals)
                        .orElseGet(() -> OperationQueue.stillHolds(last, operation, view)));
        if (standing.isPresent()) {
            return Step.of(standing.get());
        }
        Plan proposed;
        try {
            proposed = Planner.plan(OperationSpec.of(operation), view);
        } catch (Refusal refusal) {
            refusedAt = request;
            return Step.failed("Refused", String.valueOf(refusal.getMessage()));
        }
        Optional<Outcome> wait = controls.hold().or(() -> OperationQueue.waitFor(operation, proposed.allNodes(), view));
        if (wait.isPresent()) {
            return Step.of(wait.get());
        }
        plan = proposed;
        life = life.start(view.now());
        return Step.working(
                "Starting", "planned " + Prose.count(proposed.groups().size(), "group"));
    }

    private Step advance(Plan frozen) {
        List<String> strays = view.ownedBy(Kinds.GROUPS, operation).stream()
                .filter(group -> !OperationStatus.expects(operation, group)
                        || !Checks.of(group).isEmpty())
                .map(KubeObject::name)
                .toList();
        invalid = strays.size();
        Summary total = Summary.CLEAN;
        for (Plan.Group planned : frozen.groups()) {
            Optional<KubeObject> group = view.get(Kinds.GROUPS, planned.objectName(operation));
            Optional<KubeObject> done = group.filter(
                    found -> found.isOwnedBy(operation) && Life.of(found).completed());
            // One that was counted stays done, even if someone has tidied it away.
            if (done.isEmpty() && succeeded >= stored.succeededGroups()) {
                Step step = group.filter(found -> found.isOwnedBy(operation) && !strays.contains(found.name()))
                        .map(this::follow)
                        .orElseGet(() -> stop(strays).map(Step::of).orElseGet(() -> create(frozen, planned, group)));
                return step.outcome().reason().equals(Life.ABORTED) && step.outcome() instanceof Outcome.Failed
                        ? Roots.abort(operation, frozen.allNodes(), view)
                        : step;
            }
            succeeded++;
            tasksDone += planned.nodeCount();
            total = total.plus(
                    done.map(found -> GroupStatus.of(found).summary()).orElse(Summary.CLEAN));
        }
        return strays.isEmpty() ? finish(frozen, total) : Step.of(stop(strays).orElseThrow());
    }

    private Optional<Outcome> stop(List<String> strays) {
        if (controls.stopping()) {
            return Optional.of(new Outcome.Failed(Life.ABORTED, "aborted"));
        }
        return strays.isEmpty()
                ? controls.hold()
                : Optional.of(new Outcome.Failed(
                        "InvalidState", "these groups are not as planned; delete them: " + Words.some(strays)));
    }

    private Step follow(KubeObject group) {
        Standing standing = new Standing(group, lineage, view);
        tasksDone += standing.succeeded();
        Outcome outcome = Standing.fault(group)
                .orElseGet(() ->
                        standing.isDone() ? new Outcome.Working("Running", group + " is done") : standing.outcome());
        // The group gets to store the same before a run ends.
        boolean echoed = group.condition("Ready")
                .filter(ready -> ready.reason().equals(outcome.reason()))
                .isPresent();
        if (!(outcome instanceof Outcome.Working) && !echoed) {
            running = 1;
            return Step.working("Running", group + " is coming to a stop");
        } else if (outcome instanceof Outcome.Failed && !outcome.reason().equals(Life.ABORTED)) {
            failed = 1;
            return Step.failed("FailedReplics", outcome.message() + (standing.failed() == 0 ? "" : "\n" + advice()));
        }
        running = outcome instanceof Outcome.Failed ? 0 : 1;
        return Step.of(outcome);
    }

    private String advice() {
        String backups = backups();
        return "to go on, " + controls.hint("retry") + ", or skip, or abort"
                + (backups == null || succeeded == 0 ? "" : "; backups are on each node in " + backups);
    }

    private Step create(Plan frozen, Plan.Group planned, Optional<KubeObject> squatter) {
        Step step = Step.working("Running", "starting " + planned.order() + "-" + planned.name());
        if (squatter.isPresent()) {
            return Children.obstruction(squatter.get(), operation)
                    .map(Step::of)
                    .orElse(step)
                    .doing(Children.clear(squatter.get(), operation));
        }
        Map<String, String> labels = Children.inheritedLabels(operation);
        labels.put(Kinds.GROUP_LABEL, Names.labelValue(planned.name()));
        labels.put(Kinds.ORDER_LABEL, planned.order());
        GroupSpec spec = new GroupSpec(
                null,
                null,
                frozen.nodes(planned),
                Json.object("matchLabels", labels),
                planned.template(),
                null,
                planned.concurrency(),
                planned.topologyKey());
        return step.doing(Change.create(KubeObject.of(Kinds.GROUP.ref("", planned.objectName(operation)), "spec", spec)
                .withLabels(labels)
                .withAnnotations(planned.annotations())
                .ownedBy(operation)));
    }

    /** Commands may have been skipped, so an upgrade is judged by the nodes themselves. */
    private Step finish(Plan frozen, Summary total) {
        OperationSpec.Upgrade upgrade = OperationSpec.of(operation).upgrade();
        List<String> behind = List.of();
        if (upgrade != null && !total.simulated() && !controls.dryRun()) {
            Version target = Version.parse(upgrade.kubernetesVersion());
            behind = frozen.allNodes().stream()
                    .filter(name -> view.get(Nodes.ALL, name)
                            .filter(node -> isBehind(node, target))
                            .isPresent())
                    .toList();
        }
        if (controls.specChanged() || !behind.isEmpty()) {
            return controls.stopping()
                    ? Roots.abort(operation, frozen.allNodes(), view)
                    : controls.hold()
                            .map(Step::of)
                            .orElse(Step.failed(
                                    "NotUpgraded",
                                    "every group has ended, but some nodes are behind: " + Nodes.versions(behind, view)
                                            + "; abort it, and a new operation will finish the upgrade"));
        }
        life = life.complete(view.now());
        summary = new Summary(controls.dryRun(), total.simulated(), total.skippedCommands(), total.goneNodes());
        return Step.of(success(operation, summary));
    }

    private boolean isBehind(KubeObject node, Version target) {
        return Stream.of(Nodes.version(node), new ControlPlane(view).shownVersion(node))
                .flatMap(Optional::stream)
                .anyMatch(version -> version.isBefore(target));
    }

    static Outcome success(KubeObject operation, Summary summary) {
        OperationSpec spec = OperationSpec.of(operation);
        Plan plan = OperationStatus.of(operation).plan();
        int count = plan == null ? 0 : plan.allNodes().size();
        String nodes = Prose.count(count, "node");
        if (spec.upgrade() != null) {
            Version target = Version.parse(spec.upgrade().kubernetesVersion());
            return summary.outcome(
                    count == 0 ? "nothing to upgrade: already at " + target : "upgraded " + nodes + " to " + target);
        }
        return summary.outcome((spec.renewCertificates() != null
                        ? "renewed the certificates that were due on "
                        : "ran the workflow on ")
                + nodes);
    }
}
