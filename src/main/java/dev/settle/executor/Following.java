package dev.settle.executor;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.verdict.Judge;
import dev.settle.executor.verdict.Verdict;
import dev.settle.job.JobState;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A run whose Job was created. It is never created again: a test may do things that must not be done twice. */
record Following(KubeObject run, RunStatus.Terms terms, View view) {
    /** Jobs and pods come through different watches, and the log is the pod's. */
    private static final Duration POD_LAG = Duration.ofSeconds(3);

    /** A kubelet that restarts must not cost a runner its verdict. */
    private static final Duration LOG_PATIENCE = Duration.ofMinutes(1);

    Step step(Optional<KubeObject> found) {
        RunStatus stored = run.status(RunStatus.class);
        Finishing finishing = new Finishing(run, view);
        if (found.isEmpty() || found.get().terminating()) {
            return found.isEmpty() && jobExists()
                    ? Step.working("Pending", "waiting for its Job")
                    : finishing.with(
                            stored,
                            Verdict.of(Standing.ABORTED, "JobDeleted", "its Job was deleted"),
                            Optional.empty());
        }
        KubeObject job = found.get();
        Execution running =
                stored.execution().with(Json.object("startTime", job.created())).standing(Standing.RUNNING);
        RunStatus status = stored.with(running);
        JobState state = JobState.ofUsersProgram(job, view);
        Judge judge = new Judge(job, terms, view);
        if (stored.generation() != run.generation()) {
            return finishing.with(
                    status,
                    judge.cut(Verdict.of(Standing.ABORTED, "SpecChanged", "its spec changed while it ran")),
                    Optional.empty());
        } else if (state instanceof JobState.Failed || (state instanceof JobState.Succeeded && hasSeenPod(job))) {
            Verdict verdict = judge.verdict(state);
            Instant giveUp = judge.endTime().orElse(job.created()).plus(LOG_PATIENCE);
            return verdict.reason().equals(Judge.LOG_UNAVAILABLE) && !view.hasPassed(giveUp)
                    ? Step.working(verdict.reason(), verdict.error())
                    : finishing.with(status, verdict, judge.endTime());
        }
        Optional<Verdict> cancelled = Finishing.cancellation(run);
        if (cancelled.isPresent() && !(state instanceof JobState.Succeeded)) {
            return finishing.with(status, judge.cut(cancelled.get()), Optional.empty());
        }
        Step step = state instanceof JobState.Waiting waiting
                ? Step.working(waiting.reason(), waiting.message())
                : Step.working("Running", "running as job/" + job.name());
        return stored.execution().standing() == Standing.RUNNING
                ? step
                : step.doing(new History(run, view).tellingTest(running)).recording(status);
    }

    /** After another driver, our watch may not have shown its Job yet. */
    private boolean jobExists() {
        return view.ask(new Query.Fetch(Kind.JOB.ref(run.namespace(), Identity.idOf(run)), POD_LAG))
                .filter(job -> job.isOwnedBy(run))
                .isPresent();
    }

    private boolean hasSeenPod(KubeObject job) {
        Instant completed =
                job.condition("Complete").flatMap(KubeObject.Condition::since).orElse(job.created());
        return JobState.report(job, view).isPresent() || view.hasPassed(completed.plus(POD_LAG));
    }
}
