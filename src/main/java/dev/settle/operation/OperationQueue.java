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
import java.util.function.Predicate;
import java.util.stream.Stream;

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
        return ahead(operation, plan -> plan.allNodes().stream().anyMatch(nodes::contains), view)
                .findFirst();
    }

    /** Whether the operation that it was found to share a node with is still ahead, and in the same state. */
    static boolean stillHolds(Outcome waiting, KubeObject operation, View view) {
        return ahead(operation, plan -> true, view).anyMatch(waiting::equals);
    }

    private static Stream<Outcome> ahead(KubeObject operation, Predicate<Plan> sharesANode, View view) {
        return view.list(Kinds.OPERATIONS).stream()
                .filter(other ->
                        !other.uid().equals(operation.uid()) && comesFirst(other, operation, sharesANode, view))
                .map(OperationQueue::waitingFor);
    }

    private static Outcome waitingFor(KubeObject other) {
        Controls controls = Controls.of(other);
        // The words differ before its plan is known, so that a wait which was only a precaution is judged again.
        String until = OperationStatus.of(other).plan() == null ? " to start" : " to finish";
        return Life.of(other).failed() || Life.of(other).paused()
                ? new Outcome.Blocked(
                        REASON, "waiting for " + other + ", which has stopped; finish it, or " + controls.hint("abort"))
                : new Outcome.Working(
                        REASON,
                        "waiting for " + other + until + "; if nothing is driving it, " + controls.hint("resume"));
    }

    private static boolean comesFirst(KubeObject other, KubeObject operation, Predicate<Plan> sharesANode, View view) {
        Life life = Life.of(other);
        // One that had failed already is not in the way, so that another can repair it.
        // One that fails while we wait is.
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
            return sharesANode.test(plan);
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
