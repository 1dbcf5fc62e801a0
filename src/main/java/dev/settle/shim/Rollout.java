package dev.settle.shim;

import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.NodeLock;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.shim.Placement.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One pass over a Shim's nodes: conclude the busy ones, and start as many others as is allowed. */
final class Rollout {
    /** Starts in one pass. The rest follow in the next, after results have been read and progress shown. */
    private static final int BATCH = 256;

    final List<Change> changes = new ArrayList<>();
    /** Why nodes wait, where no person is needed. */
    final List<String> waits = new ArrayList<>();
    /** Why nodes wait for a person. */
    final List<String> obstacles = new ArrayList<>();

    private final Shim shim;
    private final View view;
    private final Survey survey;
    private final PodsInUse pods;
    private final ShimJobs jobs;
    private final ControlPlaneTurn turn;
    private int busy;
    private int started;
    private boolean controlPlaneBusy;

    Rollout(Shim shim, View view, Survey survey, PodsInUse pods) {
        this.pods = pods;
        this.shim = shim;
        this.view = view;
        this.survey = survey;
        this.jobs = new ShimJobs(shim, view);
        this.turn = new ControlPlaneTurn(shim.object(), view);
    }

    void conclude() {
        JobReconciler reconciler = new JobReconciler(shim, view, jobs);
        for (Placement placement : survey.inHand()) {
            if (placement.is(Standing.BUSY)) {
                JobReconciler.Turn next =
                        reconciler.reconcile(placement, obstacleTo(placement).isEmpty());
                next.change().ifPresent(changes::add);
                next.waiting().ifPresent(waits::add);
                occupy(placement);
            } else if (NodeLock.isHeld(placement.node().object(), shim.object())) {
                changes.add(reconciler.release(placement.node()));
                occupy(placement);
            } else {
                changes.add(marksOnly(placement));
            }
        }
    }

    private Change marksOnly(Placement placement) {
        NodeRecord record = placement
                .node()
                .recordOf(shim)
                .orElseGet(() -> NodeRecord.begun(shim, jobs.revisionFor(placement), "", 0));
        return new NodeMarks(shim, placement.node()).provisioned(record);
    }

    void start(List<Placement> line) {
        boolean halted = survey.halt().isPresent();
        int limit = shim.atOnce(survey.selected().size());
        for (Placement placement : line) {
            if (halted || busy >= limit || started >= BATCH) {
                return;
            } else if (!NodeLock.isHeld(placement.node().object(), shim.object()) && isClear(placement)) {
                List<Change> steps = new ArrayList<>(placement.node().controlPlane() ? turn.take() : List.of());
                steps.addAll(jobs.start(placement, 1));
                changes.add(new Change.InOrder(steps));
                occupy(placement);
                started++;
            }
        }
    }

    /** Gives up the control plane's turn unless one of its nodes is being changed. */
    void finish() {
        if (!controlPlaneBusy && !survey.controlPlane().isEmpty()) {
            changes.addAll(turn.release());
        }
    }

    int busy() {
        return busy;
    }

    private boolean isClear(Placement placement) {
        ShimNode node = placement.node();
        if (!node.ready() || (placement.wanted() && shim.archiveFor(node).isEmpty())) {
            return refuse(obstacles, node.name() + " is not Ready");
        }
        Optional<String> obstacle = obstacleTo(placement);
        Optional<String> holder = NodeLock.blocker(node.object(), shim.object(), view);
        if (obstacle.isPresent()) {
            return refuse(obstacles, obstacle.get());
        } else if (holder.isPresent()) {
            return refuse(waits, node.name() + " is being changed by " + holder.get());
        }
        return !node.controlPlane() || isControlPlaneClear();
    }

    /** What must be looked at again before every Job, however long ago the node's turn came. */
    private Optional<String> obstacleTo(Placement placement) {
        ShimNode node = placement.node();
        if (!placement.wanted() && !pods.on(node).isEmpty()) {
            return Optional.of(node.name() + " no longer matches, but runs pods that use the runtime: "
                    + Listing.of(pods.on(node)));
        } else if (!node.controlPlane()) {
            return Optional.empty();
        }
        return survey.controlPlane().stream()
                .map(Placement::node)
                .filter(other -> !other.ready() && !other.name().equals(node.name()))
                .findFirst()
                .map(down ->
                        node.name() + " is left alone while the control-plane node " + down.name() + " is not Ready");
    }

    private boolean isControlPlaneClear() {
        if (controlPlaneBusy
                || survey.that(Standing.FAILED).stream()
                        .anyMatch(failed -> failed.node().controlPlane())) {
            return false;
        }
        return turn.blocker()
                .map(holder -> refuse(waits, "the control plane is being changed by " + holder))
                .orElse(true);
    }

    private static boolean refuse(List<String> reasons, String reason) {
        reasons.add(reason);
        return false;
    }

    private void occupy(Placement placement) {
        busy++;
        controlPlaneBusy |= placement.node().controlPlane();
    }
}
