package dev.settle.operation.node;

import dev.settle.cluster.Durations;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** How a command stands. */
public sealed interface Finding {
    record Done(String message) implements Finding {}

    record Waiting(String reason, String message, List<Change> changes) implements Finding {
        public Waiting(String reason, String message, Change... changes) {
            this(reason, message, List.of(changes));
        }
    }

    record Failed(String message) implements Finding {}

    /** Waits until the deadline, and then fails with the same words. */
    static Finding waitUntil(Instant since, Duration patience, String reason, String problem, View view) {
        return view.hasPassed(since.plus(patience))
                ? new Failed(problem + " after " + Durations.format(patience))
                : new Waiting(reason, problem);
    }
}
