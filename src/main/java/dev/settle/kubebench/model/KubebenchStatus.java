package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The status of a KubebenchJob. From {@code progress} on, it mirrors the Workflow and is set only under Argo. */
public record KubebenchStatus(
        @Doc("Pending, Running, Succeeded, Failed or Error.") @Nullable
        String phase,

        @Doc("Set once the job is over, or is stopping because it failed.") @Nullable
        String reason,

        @Nullable String message,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable String experimentId,
        @Nullable Engine engine,

        @Doc("What was decided at the start, and holds to the end.") @Nullable
        Setup setup,

        @Doc("When the Workflow was created. It is never created twice.") @Nullable
        Instant submittedAt,

        @Doc("Each task's verdict and results.") List<TaskStatus> tasks,
        @Nullable String progress,
        @Nullable JsonNode nodes,
        @Nullable String compressedNodes,
        List<JsonNode> persistentVolumeClaims,
        @Nullable JsonNode outputs,
        @Doc("The rest of the Workflow's status.") @Nullable JsonNode workflow) {

    public static final String PENDING = "Pending";
    public static final String RUNNING = "Running";
    public static final String SUCCEEDED = "Succeeded";
    public static final String FAILED = "Failed";
    public static final String ERROR = "Error";

    /** A reason. */
    public static final String CANCELLED = "Cancelled";
    /** A reason. */
    public static final String TIMED_OUT = "TimedOut";
    /** After a resource task's name: the step that cleans up after it. */
    public static final String CLEANUP = "-cleanup";

    /** Everything outside the spec that shapes the work, so that any driver carries on in the same way. */
    public record Setup(
            @Doc("Why this engine.") String why,
            String specDigest,
            Map<String, String> parameters,
            @Nullable Queue queue,
            @Nullable String agentImage,
            @Nullable KubebenchConfig defaults) {}

    public static boolean isFinal(@Nullable String phase) {
        return SUCCEEDED.equals(phase) || FAILED.equals(phase) || ERROR.equals(phase);
    }

    /** False if a clean-up step failed, so that workloads may still be running. */
    public boolean cleanedUp() {
        return tasks.stream()
                .noneMatch(
                        task -> task.name().endsWith(CLEANUP) && task.verdict().isFailure());
    }

    public boolean over() {
        return isFinal(phase);
    }
}
