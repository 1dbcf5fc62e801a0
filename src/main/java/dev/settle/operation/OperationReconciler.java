package dev.settle.operation;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.Summary;
import dev.settle.operation.plan.Planner;
import dev.settle.operation.plan.Preview;
import dev.settle.operation.plan.Refusal;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Freezes the plan of an Operation, and then makes its groups one after another. */
final class OperationReconciler extends TreeReconciler {
    @Override
    public Definition definition() {
        return Definition.of(
                        Kinds.OPERATION,
                        OperationSpec.class,
                        OperationStatus.class,
                        Definition.Trait.RUNS_ONCE,
                        Definition.Trait.DISRUPTS,
                        Definition.Trait.ANNOUNCED)
                .withCategories(Kinds.CATEGORY)
                .withColumn("Phase", "string", ".status.phase")
                .withColumn("Groups", "integer", ".status.groups")
                .withColumn("Succeeded", "integer", ".status.succeededGroups")
                .withColumn("Failed", "integer", ".status.failedGroups");
    }

    @Override
    public boolean needsAgent(KubeObject operation, View view) {
        return !Life.of(operation).completed()
                && !Controls.of(operation).stopping()
                && plan(operation, view).groups().stream()
                        .anyMatch(group -> group.template().spec().needsAgent());
    }

    @Override
    List<String> steps(KubeObject operation, View view) {
        return new Preview(operation, view).operation(plan(operation, view)).lines();
    }

    /** @throws BadInputException if it is not frozen yet, and the cluster does not allow it */
    private static Plan plan(KubeObject operation, View view) {
        Plan frozen = OperationStatus.of(operation).plan();
        try {
            return frozen != null ? frozen : Planner.plan(OperationSpec.of(operation), view);
        } catch (Refusal refusal) {
            throw new BadInputException(operation + " is refused: " + refusal.getMessage(), refusal);
        }
    }

    @Override
    public Step reconcile(KubeObject operation, View view) {
        Life life = Life.of(operation);
        if (operation.terminating()) {
            return Roots.asDeleted(operation, Roots.deleting(operation, view));
        } else if (life.completed() && OperationStatus.of(operation).plan() == null) {
            return Step.settled("FinishedElsewhere", "another controller finished it, and settle has checked nothing");
        } else if (life.completed()) {
            Summary summary =
                    Objects.requireNonNullElse(OperationStatus.of(operation).summary(), Summary.CLEAN);
            return Roots.finished(operation, OperationPass.success(operation, summary));
        } else if (life.aborted()) {
            return Step.of(life.failure());
        }
        return label(operation)
                .or(() -> Roots.protect(operation))
                .orElseGet(() -> new OperationPass(operation, view).decide());
    }

    private static Optional<Step> label(KubeObject operation) {
        Map<String, String> labels = new HashMap<>(
                Map.of(Kinds.OPERATION_LABEL, Names.labelValue(operation.name()), Kinds.UID_LABEL, operation.uid()));
        labels.keySet().removeIf(key -> operation.label(key).isPresent());
        return labels.isEmpty()
                ? Optional.empty()
                : Optional.of(Step.working("Starting", "starting").doing(Change.mark(operation, labels, Map.of())));
    }
}
