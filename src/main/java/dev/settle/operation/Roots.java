package dev.settle.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.Phase;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.model.Words;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Cordons;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The duties of whichever object is at the top of a tree: its finalizer, and the cordons that the tree has made. */
final class Roots {
    static final String FINALIZER = "settle.dev/operation";

    private Roots() {}

    /** To be done before any work. */
    static Optional<Step> protect(KubeObject root) {
        boolean needed = !root.finalizers().contains(FINALIZER)
                && !root.terminating()
                && !Controls.of(root).dryRun();
        return needed
                ? Optional.of(Step.working("Starting", "starting").doing(Change.addFinalizer(root, FINALIZER)))
                : Optional.empty();
    }

    /** For a root that is complete. An old success does not answer a new spec. */
    static Step finished(KubeObject root, Outcome success) {
        Step step = Controls.of(root).specChanged()
                ? Step.failed(
                        "SpecChanged", root + " has finished, and its spec was changed since; apply it with --rerun")
                : Step.of(success);
        return step.doing(release(root));
    }

    /** For a root that is being deleted: the commands under way end, and then its cordons are undone. */
    static Step deleting(KubeObject root, View view) {
        Step last = Step.working("Deleting", "being deleted").doing(release(root));
        if (!root.finalizers().contains(FINALIZER) || Life.of(root).completed()) {
            return last;
        }
        Optional<KubeObject> running = openTasks(root, view).stream()
                .filter(task -> !task.terminating() && isAtWork(task, view))
                .findFirst();
        if (running.isPresent()) {
            return Step.working("Deleting", "waiting for the command on " + TaskSpec.node(running.get()) + " to end");
        }
        List<KubeObject> cordoned = Cordons.madeBy(root, view);
        Optional<String> holder = cordoned.stream()
                .flatMap(node -> NodeLock.blocker(node, root, view).stream())
                .findFirst();
        if (holder.isPresent()) {
            return Step.working(
                    "Deleting", "waiting for " + holder.get() + ", which holds a node that is to be uncordoned");
        }
        // A lock that outlived its task, as after a foreground deletion, means that a command may still be running.
        List<Change> uncordons = cordoned.stream()
                .filter(node -> node.annotation(NodeLock.KEY).isEmpty())
                .map(Cordons::uncordon)
                .toList();
        return uncordons.isEmpty()
                ? last
                : Step.working("Deleting", "undoing its cordons").doing(uncordons);
    }

    static boolean isAtWork(KubeObject task, View view) {
        return TaskStatus.of(task).inFlight() || !Nodes.lockedBy(task, view).isEmpty();
    }

    /** Ends an abort once no command is under way: healthy nodes are uncordoned, and the others are named. */
    static Step abort(KubeObject root, Collection<String> nodes, View view) {
        Map<String, TaskStatus> tasks = new HashMap<>();
        openTasks(root, view).forEach(task -> tasks.put(TaskSpec.node(task), TaskStatus.of(task)));
        List<Change> uncordons = new ArrayList<>();
        List<String> left = new ArrayList<>();
        for (KubeObject node : Cordons.madeBy(root, view)) {
            Optional<TaskStatus> task = Optional.ofNullable(tasks.get(node.name()));
            new ControlPlane(view)
                    .problem(node, task.map(TaskStatus::resources).orElse(Map.of()))
                    .or(() -> task.filter(TaskStatus::mayStillRun)
                            .map(any -> "a command may still run on " + node.name()))
                    .or(() -> NodeLock.blocker(node, root, view).map(holder -> node.name() + " is locked by " + holder))
                    .ifPresentOrElse(left::add, () -> uncordons.add(Cordons.uncordon(node)));
        }
        if (!uncordons.isEmpty()) {
            return Step.working("Aborting", "uncordoning the healthy nodes").doing(uncordons);
        }
        return Step.failed(
                Life.ABORTED,
                "aborted" + (nodes.isEmpty() ? " before its start" : "; " + Nodes.versions(nodes, view))
                        + (left.isEmpty() ? "" : "; left cordoned because " + Words.some(left)));
    }

    static List<KubeObject> openTasks(KubeObject root, View view) {
        return Standing.openTasks(view).stream()
                .filter(task -> Lineage.of(task, view)
                        .filter(lineage -> lineage.root().uid().equals(root.uid()))
                        .isPresent())
                .toList();
    }

    private static List<Change> release(KubeObject root) {
        return root.finalizers().contains(FINALIZER) ? List.of(Change.removeFinalizer(root, FINALIZER)) : List.of();
    }

    /** Shows the phase Deleted and leaves the rest of the status as it is. */
    static Step asDeleted(KubeObject object, Step step) {
        ObjectNode status = object.at("/status") instanceof ObjectNode stored ? stored.deepCopy() : Json.object();
        return step.reporting(status.put("phase", Phase.Deleted.name())
                .remove(List.of("conditions", "observedGeneration", "settle")));
    }
}
