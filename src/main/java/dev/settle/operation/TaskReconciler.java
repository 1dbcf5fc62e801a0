package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Checks;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.plan.Preview;
import dev.settle.operation.task.TaskPass;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Runs the commands of a RuntimeTask on its node. */
final class TaskReconciler extends TreeReconciler {
    @Override
    public Definition definition() {
        return Definition.of(
                        Kinds.TASK,
                        TaskSpec.class,
                        TaskStatus.class,
                        Definition.Trait.RUNS_ONCE,
                        Definition.Trait.DISRUPTS,
                        Definition.Trait.PART)
                .withCategories(Kinds.CATEGORY)
                .withColumn("Phase", "string", ".status.phase")
                .withColumn("StartTime", "date", ".status.startTime")
                .withColumn("Command", "string", ".status.commandProgress")
                .withColumn("CompletionTime", "date", ".status.completionTime");
    }

    @Override
    public boolean needsAgent(KubeObject task, View view) {
        return !Life.of(task).completed()
                && !task.terminating()
                && TaskSpec.of(task).needsAgent();
    }

    @Override
    List<String> steps(KubeObject task, View view) {
        return new Preview(task, view)
                .group(task.name(), List.of(TaskSpec.node(task)), 1, TaskSpec.of(task))
                .lines();
    }

    @Override
    public Step reconcile(KubeObject task, View view) {
        boolean root = Lineage.isRoot(task);
        if (task.terminating()) {
            return root && Roots.isAtWork(task, view) && Checks.of(task).isEmpty()
                    ? stillWorking(new TaskPass(task, new Lineage(task, Optional.empty()), view).decide())
                    : Roots.asDeleted(task, Roots.deleting(task, view));
        } else if (Life.of(task).completed() && !task.is("Reconciling")) {
            int commands = TaskSpec.of(task).commands().size();
            return completed(task, root).progress(commands, commands);
        }
        Optional<Lineage> lineage = Lineage.of(task, view);
        if (lineage.isEmpty()) {
            return Lineage.orphan(task);
        } else if (lineage.get()
                .group()
                .filter(group -> !GroupStatus.expects(group, task))
                .isPresent()) {
            return Step.blocked("InvalidState", "its group did not make this task, so it is not run");
        }
        return root ? asRoot(task, lineage.get(), view) : new TaskPass(task, lineage.get(), view).decide();
    }

    /** An outcome other than working would end a deletion before the finalizer has gone. */
    private static Step stillWorking(Step step) {
        return Step.working("Deleting", step.outcome().message())
                .doing(step.changes())
                .recording(Objects.requireNonNull(step.status()));
    }

    private static Step completed(KubeObject task, boolean root) {
        Outcome outcome = TaskPass.completion(task, TaskStatus.of(task));
        if (TaskPass.hasSpentRecoveryMode(task)) {
            return Step.of(outcome).doing(TaskPass.clearRecoveryMode(task));
        }
        return root ? Roots.finished(task, outcome) : Step.of(outcome);
    }

    private static Step asRoot(KubeObject task, Lineage lineage, View view) {
        if (Operations.hasEnded(task)) {
            return new TaskPass(task, lineage, view).decide();
        } else if (lineage.controls().stopping() && !TaskStatus.of(task).inFlight()) {
            Step end = Roots.abort(task, List.of(TaskSpec.node(task)), view);
            return end.changes().isEmpty()
                    ? new TaskPass(task, lineage, view).abort(end.outcome().message())
                    : end;
        }
        return Roots.protect(task).orElseGet(() -> new TaskPass(task, lineage, view).decide());
    }
}
