package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.operation.model.Checks;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.Words;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.task.TaskWords;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Report;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How a group stands, judged from its tasks and the requests on its root. An operation judges its current group the
 * same way, so it never waits for the group's status to catch up.
 *
 * <p>The work is bounded by the tasks that are open, not by the size of the group.
 */
final class Standing {
    private final KubeObject group;
    private final Lineage lineage;
    private final Controls controls;
    private final View view;
    private final GroupSpec spec;
    private final List<String> members;
    /** By position among the members. */
    private final BitSet done;

    private final List<KubeObject> open = new ArrayList<>();
    private final List<KubeObject> failed = new ArrayList<>();
    private final List<KubeObject> busy = new ArrayList<>();
    private final Set<String> invalid = new TreeSet<>();
    private final List<String> startable = new ArrayList<>();
    private Optional<KubeObject> inTheWay = Optional.empty();
    private Optional<Outcome> fault = Optional.empty();

    Standing(KubeObject group, Lineage lineage, View view) {
        this.group = group;
        this.lineage = lineage;
        this.controls = lineage.controls();
        this.view = view;
        this.spec = GroupSpec.of(group);
        this.members = GroupStatus.members(group);
        SeenDone seen = SeenDone.of(group);
        this.done = seen.positions();
        openTasks(view).stream().filter(task -> task.isOwnedBy(group)).forEach(this::classify);
        walk();
        seen.add(done);
    }

    /** The tasks of all groups that are not complete: few, however large the groups are. */
    static List<KubeObject> openTasks(View view) {
        return view.where(Kinds.TASKS, "/status/completionTime", "");
    }

    /** What a controller says of an object that it may not, or cannot, work on. */
    static Optional<Outcome> fault(KubeObject object) {
        return object.condition("Blocked")
                .filter(blocked ->
                        List.of(Report.FORBIDDEN, Report.INTERNAL_ERROR).contains(blocked.reason()))
                .map(blocked -> new Outcome.Blocked(blocked.reason(), blocked.message()));
    }

    private void classify(KubeObject task) {
        if (!GroupStatus.expects(group, task) || !Checks.of(task).isEmpty()) {
            invalid.add(TaskSpec.node(task));
            return;
        }
        open.add(task);
        // A task is at rest only once it has said so itself: a run ends with its root, and must leave none half-way.
        if (Life.of(task).failed()
                && controls.recovery(task).isEmpty()
                && task.is("Stalled")
                && !(controls.stopping() && Roots.isAtWork(task, view))) {
            failed.add(task);
        } else if (fault(task).isPresent()) {
            fault = fault(task);
        } else if (!task.is("Blocked")
                || controls.stopping()
                || (controls.hold().isEmpty() && !controls.awaitsApproval(task))) {
            busy.add(task);
        }
    }

    /** Tasks are made in order, so past the first few that are missing there is nothing to find. */
    private void walk() {
        boolean sharesNodes = !spec.template().spec().drainedByName().isEmpty() && !controls.dryRun();
        int concurrency = sharesNodes ? 1 : Objects.requireNonNullElse(spec.concurrency(), 1);
        for (int i = done.nextClearBit(0); i < members.size(); i = done.nextClearBit(i + 1)) {
            Optional<KubeObject> task = view.get(Kinds.TASKS, Kinds.childName(group, members.get(i)));
            if (task.isEmpty()) {
                if (open.size() + startable.size() >= concurrency || !fitsWithOthers(members.get(i))) {
                    return;
                }
                startable.add(members.get(i));
            } else if (!task.get().isOwnedBy(group)) {
                inTheWay = task;
                return;
            } else if (Life.of(task.get()).completed() && task.get().is("Reconciling")) {
                // It has yet to give up its node.
                open.add(task.get());
                busy.add(task.get());
            } else if (Life.of(task.get()).completed()) {
                done.set(i);
            }
        }
    }

    /** A control-plane node is disturbed alone, and only nodes of one zone are worked on together. */
    private boolean fitsWithOthers(String name) {
        Optional<KubeObject> other = Stream.concat(open.stream().map(TaskSpec::node), startable.stream())
                .flatMap(busyNode -> view.get(Nodes.ALL, busyNode).stream())
                .findFirst();
        if (other.isEmpty()) {
            return true;
        }
        boolean disrupts = spec.template().spec().disrupts() && !controls.dryRun();
        return view.get(Nodes.ALL, name)
                .filter(node -> (disrupts && Stream.of(node, other.get()).anyMatch(ControlPlaneTurn::isControlPlane))
                        || !Nodes.zone(node, spec.topologyKey()).equals(Nodes.zone(other.get(), spec.topologyKey())))
                .isEmpty();
    }

    boolean isDone() {
        return leadingDone() == members.size() && invalid.isEmpty();
    }

    /** Why no further node may start, if there is a reason. */
    private Optional<Outcome> stop() {
        if (controls.stopping()) {
            return Optional.of(new Outcome.Failed(Life.ABORTED, "aborted"));
        } else if (!invalid.isEmpty()) {
            return Optional.of(new Outcome.Failed(
                    "InvalidState",
                    group + " has tasks that it did not make or cannot run, for " + Words.some(invalid)
                            + "; delete them"));
        } else if (!failed.isEmpty()) {
            List<String> others = failed.stream().skip(1).map(TaskSpec::node).toList();
            String first = Life.of(failed.get(0)).failure().message();
            return Optional.of(new Outcome.Failed(
                    "FailedNodes", first + (others.isEmpty() ? "" : "\nalso failed: " + Words.some(others))));
        }
        boolean refused = controls.proposal().equals(GroupStatus.of(group).refusedAt());
        return refused
                ? Optional.of(new Outcome.Failed(
                        "Refused", String.valueOf(GroupStatus.of(group).refusal())))
                : controls.hold().or(this::outsideWindow);
    }

    private Optional<Outcome> outsideWindow() {
        return lineage.operation()
                .map(OperationSpec::window)
                .filter(window -> !controls.dryRun() && !startable.isEmpty())
                .map(window -> window.opening(view.now()))
                .filter(opening -> !view.hasPassed(opening))
                .map(opening -> new Outcome.Working("OutsideWindow", "the maintenance window opens at " + opening));
    }

    /** The nodes whose tasks are to be made now. */
    List<String> toStart() {
        return stop().isPresent() ? List.of() : startable;
    }

    /** An object that has the name of the next task and is not ours, if that is what holds the group up. */
    Optional<KubeObject> inTheWay() {
        return inTheWay.filter(found -> stop().isEmpty());
    }

    /** Of a group that is not done. */
    Outcome outcome() {
        if (!busy.isEmpty()) {
            KubeObject task = busy.get(0);
            String more = busy.size() > 1 ? " (and " + (busy.size() - 1) + " more)" : "";
            return task.condition("Ready")
                    .filter(ready -> task.is("Reconciling"))
                    .map(ready -> new Outcome.Working(ready.reason(), ready.message() + more))
                    .orElseGet(() -> new Outcome.Working("Running", TaskSpec.node(task) + ": in progress" + more));
        }
        Optional<Outcome> stop = fault.or(this::stop);
        if (stop.isPresent() && (open.isEmpty() || !(stop.get() instanceof Outcome.Working))) {
            return stop.get();
        } else if (!open.isEmpty() && toStart().isEmpty()) {
            return TaskWords.awaitingApproval(open.get(0), controls);
        }
        return inTheWay.flatMap(squatter -> Children.obstruction(squatter, group))
                .orElseGet(() -> new Outcome.Working("Running", "starting the next node"));
    }

    int leadingDone() {
        return done.nextClearBit(0);
    }

    int succeeded() {
        return done.cardinality();
    }

    int running() {
        return started(open) - started(failed);
    }

    private static int started(List<KubeObject> tasks) {
        return (int) tasks.stream().filter(task -> Life.of(task).started()).count();
    }

    int failed() {
        return failed.size();
    }

    int invalid() {
        return invalid.size();
    }

    /** The planned nodes, and those of tasks that should not be there. */
    int nodes() {
        return members.size()
                + (int) invalid.stream().filter(node -> !members.contains(node)).count();
    }
}
