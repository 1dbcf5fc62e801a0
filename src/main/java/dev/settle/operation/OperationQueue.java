package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Plan;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** Keeps operations that share a node from running at once. The locks on nodes are the last line behind this. */
final class OperationQueue {
    private static final String REASON = "Queued";

    /** Time for the driver of a new operation to show itself. One that nobody drives holds up no other. */
    private static final Duration NEW = Duration.ofSeconds(5);

    private static final Comparator<KubeObject> AGE =
            Comparator.comparing(KubeObject::created).thenComparing(KubeObject::name);

    private OperationQueue() {}

    /** Why the operation must not start yet. */
    static Optional<Outcome> waitFor(KubeObject operation, Set<String> nodes, View view) {
        if (Controls.of(operation).dryRun() || nodes.isEmpty()) {
            return Optional.empty();
        }
        return view.list(Kinds.OPERATIONS).stream()
                .filter(other -> !other.uid().equals(operation.uid()) && comesFirst(other, operation, nodes, view))
                .findFirst()
                .map(other -> Life.of(other).failed() || Life.of(other).paused()
                        ? new Outcome.Blocked(
                                REASON,
                                "waiting for " + other + ", which has stopped; finish it, or "
                                        + Controls.of(other).hint("abort"))
                        : new Outcome.Working(
                                REASON,
                                "waiting for " + other + " to finish; if nothing is driving it, "
                                        + Controls.of(other).hint("resume")));
    }

    private static boolean comesFirst(KubeObject other, KubeObject operation, Set<String> nodes, View view) {
        Life life = Life.of(other);
        // One that had failed already is not in the way, so that another can repair it. One that fails while we wait
        // is.
        boolean failedEarlier = life.failed()
                && !(isQueued(operation)
                        && other.condition("Stalled")
                                .flatMap(KubeObject.Condition::since)
                                .filter(operation.created()::isAfter)
                                .isEmpty());
        if (life.completed()
                || life.aborted()
                || failedEarlier
                || Controls.of(other).dryRun()) {
            return false;
        }
        Plan plan = OperationStatus.of(other).plan();
        if (plan != null) {
            return plan.allNodes().stream().anyMatch(nodes::contains);
        }
        return AGE.compare(other, operation) < 0
                && !Controls.of(other).paused()
                && !life.failed()
                && (isQueued(other) || !view.hasPassed(other.created().plus(NEW)));
    }

    private static boolean isQueued(KubeObject operation) {
        return operation
                .condition("Ready")
                .filter(ready -> ready.reason().equals(REASON))
                .isPresent();
    }
}
