package dev.settle.operation.model;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The status fields that all three kinds share, and the rules that tie them together. */
public record Life(
        @Nullable Instant startTime,
        @Nullable Instant completionTime,
        boolean paused,
        @Nullable String errorReason,
        @Nullable String errorMessage) {

    public static final String ABORTED = "Aborted";

    public static Life of(KubeObject object) {
        return object.status(Life.class);
    }

    public boolean started() {
        return startTime != null;
    }

    public boolean completed() {
        return completionTime != null;
    }

    public boolean failed() {
        return errorReason != null || errorMessage != null;
    }

    public boolean aborted() {
        return ABORTED.equals(errorReason);
    }

    public Life start(Instant now) {
        return started() ? this : new Life(now, completionTime, paused, errorReason, errorMessage);
    }

    public Life complete(Instant now) {
        return new Life(start(now).startTime, now, false, null, null);
    }

    public Life pause(boolean held) {
        return new Life(startTime, completionTime, held, errorReason, errorMessage);
    }

    public Life fail(String reason, String message) {
        return new Life(startTime, null, paused, reason, message);
    }

    public Life recover() {
        return new Life(startTime, completionTime, paused, null, null);
    }

    /** With the error that this outcome stands for, or with none. */
    public Life reflecting(Outcome outcome) {
        return outcome instanceof Outcome.Failed ? fail(outcome.reason(), outcome.message()) : recover();
    }

    public Outcome failure() {
        return new Outcome.Failed(
                Objects.requireNonNullElse(errorReason, "Failed"), Objects.requireNonNullElse(errorMessage, ""));
    }

    public Phase phase(KubeObject object) {
        if (object.terminating()) {
            return Phase.Deleted;
        } else if (failed()) {
            return Phase.Failed;
        } else if (completed()) {
            return Phase.Succeeded;
        } else if (paused) {
            return Phase.Paused;
        }
        return started() ? Phase.Running : Phase.Pending;
    }

    /** Adds the Event for a change of the pause flag, if this is one. */
    public Step notingPause(KubeObject object, Step step) {
        if (paused == of(object).paused()) {
            return step;
        }
        String kind = object.kind().name();
        return paused ? step.noting(kind + "Paused", "paused") : step.noting(kind + "Restarted", "no longer paused");
    }
}
