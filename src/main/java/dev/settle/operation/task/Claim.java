package dev.settle.operation.task;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.node.Finding;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A task's hold on its node, on the nodes that it drains, and on the control plane's turn. Once its command is known
 * to have failed it gives them all up, to allow repairs.
 */
record Claim(KubeObject task, Controls controls, View view) {
    /** Empty once the task may go on. */
    Optional<Finding.Waiting> acquire() {
        List<KubeObject> nodes = needsLocks() ? nodes() : List.of();
        List<KubeObject> unlocked =
                nodes.stream().filter(node -> !NodeLock.isHeld(node, task)).toList();
        if (!unlocked.isEmpty()) {
            return Optional.of(lockFirst(unlocked));
        }
        return needsTurn() && nodes.stream().anyMatch(ControlPlaneTurn::isControlPlane) ? takeTurn() : Optional.empty();
    }

    /** None is taken until all are free, and then one at a time by name, so two tasks never wait for each other. */
    private Finding.Waiting lockFirst(List<KubeObject> unlocked) {
        for (KubeObject node : unlocked) {
            Optional<String> holder = NodeLock.blocker(node, task, view);
            if (holder.isPresent()) {
                return new Finding.Waiting("NodeLocked", node.name() + " is locked by " + holder.get());
            }
        }
        KubeObject first = unlocked.get(0);
        return new Finding.Waiting("Locking", "locking " + first.name(), setLock(first, NodeLock.heldBy(task)));
    }

    private Optional<Finding.Waiting> takeTurn() {
        ControlPlaneTurn turn = new ControlPlaneTurn(task, view);
        Optional<String> holder = turn.blocker();
        if (holder.isPresent()) {
            return Optional.of(
                    new Finding.Waiting("ControlPlaneBusy", holder.get() + " is at work on the control plane"));
        }
        return Optional.of(turn.take())
                .filter(changes -> !changes.isEmpty())
                .map(changes -> new Finding.Waiting("Locking", "taking the control plane's turn", changes));
    }

    List<Change> release() {
        List<Change> changes = new ArrayList<>();
        Nodes.lockedBy(task, view).forEach(node -> changes.add(setLock(node, Json.REMOVE)));
        List<KubeObject> nodes = nodes();
        // A node that is gone may have been one of the control plane.
        if (needsTurn()
                && (nodes.size() < names().size() || nodes.stream().anyMatch(ControlPlaneTurn::isControlPlane))) {
            changes.addAll(new ControlPlaneTurn(task, view).release());
        }
        return changes;
    }

    /** The task's own node and those that it drains, as far as they exist, in order of name. */
    List<KubeObject> nodes() {
        return names().stream()
                .flatMap(name -> view.get(Nodes.ALL, name).stream())
                .toList();
    }

    private SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(TaskSpec.of(task).drainedByName());
        names.add(TaskSpec.node(task));
        return names;
    }

    private static Change setLock(KubeObject node, Object holder) {
        return Change.mark(node, Map.of(), Map.of(NodeLock.KEY, holder));
    }

    private boolean needsLocks() {
        TaskSpec spec = TaskSpec.of(task);
        return !controls.dryRun()
                && (spec.disrupts() || spec.has(Command.Type.WAIT) || spec.has(Command.Type.UNCORDON));
    }

    private boolean needsTurn() {
        return !controls.dryRun() && TaskSpec.of(task).disrupts();
    }
}
