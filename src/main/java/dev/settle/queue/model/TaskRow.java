package dev.settle.queue.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One pod of a job.
 *
 * @param exitCode of the first container that failed, or zero if it succeeded
 * @param startedAt when its node took it on, from which time it held its requests; null while it is pending
 */
public record TaskRow(
        String uid,
        String jobUid,
        String namespace,
        String name,
        String memberRole,
        String nodeName,
        Status status,
        String reason,
        String message,
        @Nullable Long exitCode,
        long restarts,
        Resources requests,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Instant deletedAt)
        implements Row {

    /** This task once its pod is gone. The end applies only if it has none yet. */
    public TaskRow deleted(Instant end, Instant now) {
        boolean ended = status.isFinal();
        return new TaskRow(
                uid,
                jobUid,
                namespace,
                name,
                memberRole,
                nodeName,
                ended ? status : Status.TERMINATED,
                reason,
                message,
                exitCode,
                restarts,
                requests,
                createdAt,
                startedAt,
                ended ? finishedAt : end,
                now);
    }
}
