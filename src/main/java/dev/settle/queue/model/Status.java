package dev.settle.queue.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job or a task stands, in PaddleFlow's words. */
public enum Status {
    PENDING,
    RUNNING,
    TERMINATING,
    PREEMPTING,
    SUCCEEDED,
    FAILED,
    TERMINATED,
    PREEMPTED;

    private final String word = name().toLowerCase(Locale.ROOT);

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == TERMINATED || this == PREEMPTED;
    }

    /** What a job that is stored with this status becomes when it is seen with another. */
    public Status then(Status observed) {
        return switch (this) {
            case TERMINATING -> observed == RUNNING || observed == TERMINATING ? TERMINATING : TERMINATED;
            case PREEMPTING -> observed.isFinal() ? PREEMPTED : PREEMPTING;
            default -> isFinal() ? this : observed;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return word;
    }
}
