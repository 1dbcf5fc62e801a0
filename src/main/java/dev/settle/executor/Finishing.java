package dev.settle.executor;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.model.Text;
import dev.settle.executor.verdict.Verdict;
import dev.settle.job.JobState;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.text.Tail;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The end of a run. The verdict is stored before anything that it rests on is deleted. */
record Finishing(KubeObject run, View view) {
    /** On a Job whose time to live has been set. */
    private static final String JUDGED = Requests.PREFIX + "judged";

    private static final int LAST_LINES = 5;
    private static final int LAST_CHARS = 1000;

    static Optional<Verdict> cancellation(KubeObject run) {
        return run.annotation(Requests.CANCEL)
                .map(why -> Verdict.of(Standing.ABORTED, "Cancelled", Text.first(why, "cancelled")));
    }

    /** @param end when the test's container ended, if it did */
    Step with(RunStatus status, Verdict verdict, Optional<Instant> end) {
        Execution ended = status.execution().ended(verdict.result(), end.orElse(view.now()));
        Standing previous = new History(run, view).previous().orElse(status.previousStatus());
        RunStatus last = status.ended(ended, verdict.reason(), previous, run.generation());
        return (clearingUp(last).isEmpty() ? outcome(last) : Step.working("Finishing", "clearing up")).recording(last);
    }

    /** For a run whose verdict is stored. Once it is cleared up it reads nothing, so nothing wakes it. */
    Step over(RunStatus status) {
        if (status.generation() != run.generation()) {
            return Step.blocked(
                    "SpecChanged", "its spec changed after it ended; run it again with settle apply --rerun");
        }
        return Runs.isClearedUp(run) ? outcome(status) : outcome(status).doing(clearingUp(status));
    }

    private List<Change> clearingUp(RunStatus status) {
        List<Change> changes = new ArrayList<>(new History(run, view).tellingTest(status.execution()));
        Long keepFor = status.terms() == null ? null : status.terms().keepJobFor();
        TestExecutionReconciler.jobOf(run, view)
                .filter(job -> !job.terminating() && view.refusal(job.ref()).isEmpty())
                .ifPresent(job -> {
                    if (!JobState.hasStopped(job, view)) {
                        changes.add(Change.delete(job));
                    } else if (keepFor != null && job.annotation(JUDGED).isEmpty()) {
                        changes.add(Change.patch(
                                        job,
                                        Json.object(
                                                "metadata", Json.object("annotations", Map.of(JUDGED, "true")),
                                                "spec", Json.object("ttlSecondsAfterFinished", keepFor)))
                                .regardless());
                    }
                });
        return changes;
    }

    private static Step outcome(RunStatus status) {
        Execution execution = status.execution();
        String reason = Text.first(status.reason(), execution.standing() == Standing.PASSED ? "Passed" : "TestFailed");
        return switch (execution.standing()) {
            case SIMULATED ->
                Step.settled(
                        reason, "simulated: the sandbox does not run the test's container, so there is no verdict");
            case PASSED ->
                Step.settled(
                        reason,
                        (reason.equals("Passed") ? "passed" : "failed, as it is meant to,") + " in "
                                + execution.duration());
            default ->
                Step.failed(
                        reason,
                        Text.first(
                                        execution.errorMessage(),
                                        execution.standing().word())
                                + lastLines(execution.output()));
        };
    }

    private static String lastLines(String output) {
        List<String> lines = new Tail(LAST_CHARS).append(output).text().lines().toList();
        return lines.isEmpty()
                ? ""
                : "\nlast log lines:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()));
    }
}
