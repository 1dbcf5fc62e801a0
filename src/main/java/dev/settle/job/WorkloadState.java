package dev.settle.job;

import java.time.Instant;
import java.util.Optional;

/**
 * Where a workload stands, by its own status alone.
 *
 * @param reason the workload's own word for it, such as {@code Suspended} or {@code BackoffLimitExceeded}; may be empty
 * @param finished present only for a final phase, and only if the workload says when
 */
public record WorkloadState(
        Phase phase, String reason, String message, Optional<Instant> started, Optional<Instant> finished) {

    public enum Phase {
        PENDING,
        RUNNING,
        /** Someone is stopping it. */
        TERMINATING,
        SUCCEEDED,
        FAILED,
        /** Someone stopped it before it ended. */
        TERMINATED,
        /** Its status holds a value that is not known here, which is in the reason. */
        UNKNOWN;

        public boolean isFinal() {
            return this == SUCCEEDED || this == FAILED || this == TERMINATED;
        }
    }

    static WorkloadState of(Phase phase) {
        return of(phase, "", "");
    }

    static WorkloadState of(Phase phase, String reason, String message) {
        return new WorkloadState(phase, reason, message, Optional.empty(), Optional.empty());
    }

    /** With these times, where it has none yet. */
    WorkloadState between(Optional<Instant> start, Optional<Instant> end) {
        return new WorkloadState(
                phase, reason, message, started.or(() -> start), phase.isFinal() ? finished.or(() -> end) : finished);
    }
}
