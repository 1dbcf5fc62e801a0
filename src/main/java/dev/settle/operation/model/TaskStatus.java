package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a task stands. */
public record TaskStatus(
        @Nullable Phase phase,
        @Nullable Instant startTime,
        @Doc("Set only on success.") @Nullable Instant completionTime,
        boolean paused,
        @Nullable String errorReason,
        @Nullable String errorMessage,

        @Doc("The command that runs or is next, counted from 1.")
        int currentCommand,

        @Nullable String commandProgress,

        @Doc("How far the current command has got; absent until it begins.") @Nullable
        Attempt attempt,

        @Doc("How often a command was retried.") int retries,
        @Doc("One for each command that has ended.") List<Result> results,

        @Doc("The node's extended resources when the task began.")
        Map<String, String> resources,

        @Doc("Since when the drained nodes have been cordoned. A pod made after that is meant to be there.") @Nullable
        Instant cordonedSince,

        @Doc("The command failed without its agent's word, so it may still be running.")
        boolean mayStillRun,

        @Doc("The retry request that had been seen when the command failed.") @Nullable
        String failedAt,

        @Doc("The generation whose recoveryMode has been carried out.")
        long recoveredGeneration,

        @Doc("Of a task that no group owns: stands for the spec that it began with.") @Nullable
        String specDigest) {

    public enum Stage {
        /** Only the API is involved so far, so it can stop at any moment. */
        Started,
        /** An agent may be at work on the node. */
        Launched,
        /** The agent is done, and the cluster has yet to show the result. */
        Verifying
    }

    /** @param launch how many agents were lost before this one */
    public record Attempt(
            Stage stage,
            Instant since,
            int launch,
            @Nullable Report report) {}

    public enum Verdict {
        Succeeded,
        Failed,
        Skipped,
        Checked,
        Simulated,
        NodeGone
    }

    public record Result(
            Verdict verdict,
            String message,
            @Nullable Integer exitCode,
            @Nullable String output) {
        public static Result of(Verdict verdict, String message) {
            return new Result(verdict, message, null, null);
        }
    }

    public static TaskStatus of(KubeObject task) {
        return task.status(TaskStatus.class);
    }

    /** Names the current try of the current command, so that an approval or a skip fits nothing else. */
    public static String stepId(KubeObject task) {
        TaskStatus status = of(task);
        return Names.digest(task.uid(), Math.max(1, status.currentCommand), status.retries)
                .substring(0, 8);
    }

    public boolean inFlight() {
        return attempt != null && attempt.stage() != Stage.Started;
    }

    public Summary summary() {
        return new Summary(
                count(Verdict.Checked) > 0,
                count(Verdict.Simulated) > 0,
                count(Verdict.Skipped),
                count(Verdict.NodeGone));
    }

    private int count(Verdict verdict) {
        return (int)
                results.stream().filter(result -> result.verdict() == verdict).count();
    }
}
