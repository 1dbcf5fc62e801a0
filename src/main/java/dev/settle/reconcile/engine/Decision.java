package dev.settle.reconcile.engine;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.engine.Report.State;
import java.util.Optional;

/**
 * A step, read against the object that it was decided for.
 *
 * @param refusal replaces the step's outcome, because the server refused one of its changes
 */
record Decision(Definition definition, KubeObject object, Step step, Optional<Outcome> refusal) {
    Outcome outcome() {
        return refusal.orElse(step.outcome());
    }

    /** Success is observed: an end is not believed while there are changes left to make. */
    boolean counts() {
        return isWorking() || step.changes().isEmpty() || refusal.isPresent();
    }

    Optional<Outcome> counted() {
        return counts() ? Optional.of(outcome()) : Optional.empty();
    }

    /** Whether a new status must be stored at once, as against with the next summary. */
    boolean isUrgent() {
        return step.durable() || (counts() && !(isWorking() && isStored()));
    }

    boolean needsDriver() {
        return isWorking() || !step.changes().isEmpty() || !step.announcements().isEmpty();
    }

    boolean opensWork() {
        return isWorking() && !step.changes().isEmpty() && !isStored();
    }

    Report report() {
        return report(state(), outcome(), Optional.empty());
    }

    Report unfinished() {
        return report(State.ACTIVE, outcome(), Optional.empty());
    }

    /** Another process drives. Its stored end is believed only if this pass came to the same kind of end. */
    Report following(String driver) {
        return state() != State.ACTIVE && isStored()
                ? report(state(), Status.current(object).orElseThrow(), Optional.of(driver))
                : report(State.ACTIVE, outcome(), Optional.of(driver));
    }

    private State state() {
        if (isWorking()) {
            return isStored() && definition.is(Definition.Trait.BACKGROUND) ? State.BUSY : State.ACTIVE;
        }
        // An object that is being deleted has settled only when it is gone.
        return counts() && !(object.terminating() && outcome() instanceof Outcome.Settled)
                ? State.RESTING
                : State.ACTIVE;
    }

    private boolean isWorking() {
        return outcome() instanceof Outcome.Working;
    }

    /** Whether the status has this kind of outcome, for the object as it is now. */
    private boolean isStored() {
        return Status.isLike(Status.current(object), outcome());
    }

    private Report report(State state, Outcome outcome, Optional<String> driver) {
        return new Report(object.ref(), state, outcome, step.progress(), Optional.of(object), driver);
    }
}
