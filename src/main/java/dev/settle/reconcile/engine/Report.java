package dev.settle.reconcile.engine;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import java.util.Optional;

/**
 * What came of one pass.
 *
 * @param object as last seen; empty for a sync and for an object that is gone
 * @param driver who holds the Lease, if another process does
 */
public record Report(
        Ref ref,
        State state,
        Outcome outcome,
        Step.Progress progress,
        Optional<KubeObject> object,
        Optional<String> driver) {

    /** The reason of an outcome that says the driver lacks a right. */
    public static final String FORBIDDEN = "Forbidden";
    /** The reason of an outcome that says settle itself went wrong. */
    public static final String INTERNAL_ERROR = "InternalError";

    public enum State {
        /** There is more to do, or to store. */
        ACTIVE,
        /** The outcome is settled, blocked or failed, and is stored. */
        RESTING,
        /** It is Ready, and works through a backlog. */
        BUSY,
        GONE,
        /** The API server is away or overloaded; the pass will be tried again. */
        RETRYING,
        /** The pass could not be made: a missing right, or a fault of ours. */
        FAULT
    }

    static Report of(Ref ref, State state, Outcome outcome) {
        return new Report(ref, state, outcome, Step.Progress.NONE, Optional.empty(), Optional.empty());
    }

    static Report gone(Ref ref) {
        return of(ref, State.GONE, new Outcome.Settled("Deleted", "it is gone"));
    }

    /** For an object that was meant to stay: if it is gone, its work has failed. */
    public static Report lost(Report report) {
        return report.state() == State.GONE
                ? of(report.ref(), State.RESTING, new Outcome.Failed("Deleted", "it was deleted before it settled"))
                : report;
    }

    /** Whether a one-shot run has its answer. */
    public boolean isFinal() {
        return state != State.ACTIVE && state != State.RETRYING;
    }
}
