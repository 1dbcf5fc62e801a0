package dev.settle.executor;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Checks;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.RunSpec;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.pod.TemplateChecks;
import dev.settle.executor.verdict.Verdict;
import dev.settle.job.Jobs;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Optional;

/**
 * Runs a test once: {@link Starting} until it has a Job, {@link Following} until that gives a verdict, and
 * {@link Finishing} from then on.
 */
public final class TestExecutionReconciler implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(Kinds.RUN, RunSpec.class, RunStatus.class, Trait.RUNS_ONCE, Trait.ANNOUNCED)
                .withColumn("Test", "string", ".spec.test.name")
                .withColumn("Status", "string", ".status.latestExecution.executionResult.status")
                .withColumn("Duration", "string", ".status.latestExecution.duration");
    }

    @Override
    public List<Problem> check(KubeObject run) {
        return Checks.inTurn(
                run, () -> Checks.of(run.spec(RunSpec.class), run.namespace()), () -> TemplateChecks.ofRequest(run));
    }

    @Override
    public Step reconcile(KubeObject run, View view) {
        if (run.terminating()) {
            // Any other outcome would be announced as a start or an end.
            return Step.blocked("Deleting", "waiting for its finalizers: " + String.join(", ", run.finalizers()));
        }
        RunStatus status = run.status(RunStatus.class);
        Execution execution = status.execution();
        Finishing finishing = new Finishing(run, view);
        if (execution.standing().over()) {
            return finishing.over(status);
        } else if (status.latestExecution() != null && !execution.id().equals(Identity.idOf(run))) {
            return finishing.with(
                    status,
                    Verdict.of(Standing.ABORTED, "Abandoned", "another controller started it"),
                    Optional.empty());
        }
        Optional<KubeObject> job = jobOf(run, view);
        RunStatus.Terms terms = status.terms();
        return terms != null && (job.isPresent() || execution.standing() == Standing.RUNNING)
                ? new Following(run, terms, view).step(job)
                : new Starting(run, view).step();
    }

    static Optional<KubeObject> jobOf(KubeObject run, View view) {
        return view.get(Jobs.in(run.namespace()), Identity.idOf(run)).filter(job -> job.isOwnedBy(run));
    }

    @Override
    public boolean needsAgent(KubeObject run, View view) {
        try {
            return Runs.isQueued(run)
                    && Runs.recipe(run, new ViewCatalog(view, run.namespace()))
                            .content()
                            .remote();
        } catch (CannotRun e) {
            return false;
        }
    }

    @Override
    public List<String> preview(KubeObject run, View view) {
        return Runs.isQueued(run) ? new Starting(run, view).preview() : Reconciler.super.preview(run, view);
    }
}
