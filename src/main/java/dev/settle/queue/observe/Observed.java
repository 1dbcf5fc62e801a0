package dev.settle.queue.observe;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState;
import dev.settle.job.Workloads;
import dev.settle.queue.model.Status;
import dev.settle.text.Prose;
import java.time.Instant;
import java.util.Optional;

/**
 * Where a job or a pod stands by its own word, before its history is considered.
 *
 * @param status empty if it reports a value that is not known here, which is then the reason
 */
public record Observed(
        Optional<Status> status, String reason, String message, Optional<Instant> started, Optional<Instant> finished) {

    private static final int LONGEST_MESSAGE = 1000;

    public Observed {
        message = clip(message);
    }

    static Observed of(KubeObject object, Workloads.Type type) {
        WorkloadState state = type.state(object);
        Optional<Status> status = switch (state.phase()) {
            case PENDING -> Optional.of(Status.PENDING);
            case RUNNING -> Optional.of(Status.RUNNING);
            case TERMINATING -> Optional.of(Status.TERMINATING);
            case SUCCEEDED -> Optional.of(Status.SUCCEEDED);
            case FAILED -> Optional.of(Status.FAILED);
            case TERMINATED -> Optional.of(Status.TERMINATED);
            case UNKNOWN -> Optional.empty();
        };
        Observed own = new Observed(status, state.reason(), state.message(), state.started(), state.finished());
        // A sync that watched would have seen it terminating first; one that comes late must say the same.
        boolean cutShort = object.terminating()
                && state.finished().filter(deletionAsked(object)::isBefore).isPresent();
        return cutShort ? own.as(Status.TERMINATED, "Deleted", own.message()) : own;
    }

    private static Instant deletionAsked(KubeObject object) {
        return Json.time(object.at("/metadata/deletionTimestamp"))
                .orElseThrow()
                .minusSeconds(object.at("/metadata/deletionGracePeriodSeconds").asLong());
    }

    static Observed unknown(String reason) {
        return new Observed(Optional.empty(), reason, "", Optional.empty(), Optional.empty());
    }

    Observed as(Status other, String otherReason, String otherMessage) {
        return new Observed(Optional.of(other), otherReason, otherMessage, started, finished);
    }

    public boolean is(Status wanted) {
        return status.isPresent() && status.get() == wanted;
    }

    public boolean isFinal() {
        return status.isPresent() && status.get().isFinal();
    }

    static String clip(String message) {
        return Prose.head(message, LONGEST_MESSAGE);
    }
}
