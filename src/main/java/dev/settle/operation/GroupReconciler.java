package dev.settle.operation;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Summary;
import dev.settle.operation.plan.Preview;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Makes a task for each node of a RuntimeTaskGroup, as many at a time as the group allows. */
final class GroupReconciler extends TreeReconciler {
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
    public boolean needsAgent(KubeObject group, View view) {
        return !Life.of(group).completed()
                && !group.terminating()
                && GroupSpec.of(group).template().spec().needsAgent();
    }

    @Override
    List<String> steps(KubeObject group, View view) {
        GroupSpec spec = GroupSpec.of(group);
        List<String> nodes = Life.of(group).started() ? GroupStatus.members(group) : GroupPass.choose(spec, view);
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
            Outcome success = GroupPass.success(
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
                    .orElseGet(() -> life.started()
                            ? GroupPass.advance(group, lineage.get(), view)
                            : GroupPass.start(group, view));
        }
        return OperationStatus.expects(lineage.get().root(), group)
                ? GroupPass.advance(group, lineage.get(), view)
                : Step.blocked("InvalidState", "its operation did not plan this group, so it is not run");
    }
}
