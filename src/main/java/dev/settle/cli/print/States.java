package dev.settle.cli.print;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.engine.Status;

/** A stored object's state, in the words that tables use. */
public final class States {
    private States() {}

    /** Settled, Working, Blocked or Failed; or Pending, or Terminating. */
    public static String of(KubeObject object) {
        return object.terminating()
                ? "Terminating"
                : Status.current(object)
                        .map(outcome -> outcome.getClass().getSimpleName())
                        .orElse("Pending");
    }

    public static String why(KubeObject object) {
        return Status.current(object)
                .map(Outcome::message)
                .orElse("not reconciled as it is now; run apply, or install the controller");
    }
}
