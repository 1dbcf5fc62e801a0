package dev.settle.queue.model;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job of any kind.
 *
 * @param queue a Volcano queue, an elastic quota or a Kueue ClusterQueue; empty if it is in none
 * @param localQueue the Kueue LocalQueue that it names; empty unless Kueue admits it
 * @param requests of all the pods that it runs at once
 * @param backlog null unless some of it waits
 * @param runtimeStatus the object's own status, as JSON
 */
public record JobRow(
        String uid,
        String apiVersion,
        String kind,
        String namespace,
        String name,
        String type,
        String framework,
        String parentJob,
        String queue,
        String localQueue,
        Status status,
        String reason,
        String message,
        Resources requests,
        @Nullable Backlog backlog,
        Map<String, String> labels,
        Map<String, String> annotations,
        String runtimeStatus,
        Instant createdAt,
        @Nullable Instant activatedAt,
        @Nullable Instant finishedAt,
        @Nullable Instant deletedAt)
        implements Row {

    public static final String SUSPENDED = "Suspended";
    /** Volcano's word for a job that was stopped, and can be resumed. */
    public static final String ABORTED = "Aborted";

    public String group() {
        return groupOf(apiVersion);
    }

    public static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    public boolean inKueue() {
        return !localQueue.isEmpty();
    }

    /** Such as {@code PyTorchJob team/train}. */
    public String title() {
        return kind + " " + namespace + "/" + name;
    }

    /** This job once its object is gone. An unfinished one ends when it was last seen: no later time is known. */
    public JobRow deleted(Instant lastSeen, Instant now) {
        boolean ended = status.isFinal();
        String last = status == Status.PENDING && !message.isEmpty() ? "; it was pending: " + message : "";
        return new JobRow(
                uid,
                apiVersion,
                kind,
                namespace,
                name,
                type,
                framework,
                parentJob,
                queue,
                localQueue,
                status.then(Status.TERMINATED),
                ended ? reason : "Deleted",
                ended ? message : "job is deleted" + last,
                requests,
                null,
                labels,
                annotations,
                runtimeStatus,
                createdAt,
                activatedAt,
                ended ? finishedAt : lastSeen,
                now);
    }
}
