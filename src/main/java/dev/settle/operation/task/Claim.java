package dev.settle.operation.task;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.node.Finding;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A task's hold on its node, and on the control plane's turn. Once its command is known to have failed it gives both up, to allow repairs. */
record Claim(KubeObject task, Optional<KubeObject> node, Controls controls, View view) {
    /** Empty once the task may go on. */
    Optional<Finding.Waiting> acquire() {
        KubeObject here = node.orElseThrow();
        List<Change> changes = new ArrayList<>();
        if (needsLock() && !NodeLock.isHeld(here, task)) {
            Optional<String> holder = NodeLock.blocker(here, task, view);
            return Optional.of(holder.map(
                            other -> new Finding.Waiting("NodeLocked", here.name() + " is locked by " + other))
                    .orElseGet(() -> new Finding.Waiting(
                            "Locking",
                            "locking " + here.name(),
                            Change.mark(here, Map.of(), Map.of(NodeLock.KEY, NodeLock.heldBy(task))))));
        }
        if (needsTurn() && ControlPlaneTurn.isControlPlane(here)) {
            ControlPlaneTurn turn = new ControlPlaneTurn(task, view);
            Optional<String> holder = turn.blocker();
            if (holder.isPresent()) {
                return Optional.of(
                        new Finding.Waiting("ControlPlaneBusy", holder.get() + " is at work on the control plane"));
            }
            changes.addAll(turn.take());
        }
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding.Waiting("Locking", "taking the control plane's turn", changes));
    }

    List<Change> release() {
        List<Change> changes = new ArrayList<>();
        node.filter(here -> NodeLock.isHeld(here, task))
                .ifPresent(here -> changes.add(Change.mark(here, Map.of(), Map.of(NodeLock.KEY, Json.REMOVE))));
        if (needsTurn() && node.map(ControlPlaneTurn::isControlPlane).orElse(true)) {
            changes.addAll(new ControlPlaneTurn(task, view).release());
        }
        return changes;
    }

    private boolean needsLock() {
        TaskSpec spec = TaskSpec.of(task);
        return !controls.dryRun()
                && (spec.disrupts() || spec.has(Command.Type.WAIT) || spec.has(Command.Type.UNCORDON));
    }

    private boolean needsTurn() {
        return !controls.dryRun() && TaskSpec.of(task).disrupts();
    }
}
