package dev.settle.shim;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.JobState;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a busy node's Job into its label. It runs inside the Shim's pass, so that the count of busy nodes and the
 * decision to start another are made on the same facts.
 */
record JobReconciler(Shim shim, View view, ShimJobs jobs) {
    static final int ATTEMPTS = 3;

    private static final int FAILURE_LIMIT = 1500;
    /** The agent's own verdicts are final: trying a config again that stopped containerd would stop it again. */
    private static final Set<Integer> VERDICTS = Set.of(1, 2, 4);

    private static final Set<String> INTERRUPTIONS = Set.of(
            "Error",
            "Unknown",
            "ContainerStatusUnknown",
            "Evicted",
            "PodDeleted",
            "NodeLost",
            "Terminated",
            "NodeShutdown",
            "BackoffLimitExceeded");

    /** @param waiting why the Job has not started, if that is worth telling */
    record Turn(Optional<Change> change, Optional<String> waiting) {
        static final Turn RUNNING = new Turn(Optional.empty(), Optional.empty());

        static Turn doing(Change change) {
            return new Turn(Optional.of(change), Optional.empty());
        }
    }

    /** @param safe whether a new Job may start on this node now */
    Turn reconcile(Placement placement, boolean safe) {
        NodeRecord record = placement.node().recordOf(shim).orElseThrow();
        NodeMarks marks = new NodeMarks(shim, placement.node());
        Optional<KubeObject> job = jobs.find(record);
        if (job.isEmpty()) {
            return Turn.doing(withoutJob(placement, record, marks, safe));
        } else if (job.get().is("Complete")) {
            return Turn.doing(record.isRemoval() ? marks.removed() : marks.provisioned(record));
        }
        JobState state = JobState.of(job.get(), view);
        if (state instanceof JobState.Failed failure) {
            boolean over = isOver(job.get());
            return Turn.doing(
                    over
                                    && safe
                                    && mayRepeat(placement, record)
                                    && record.attempt() < ATTEMPTS
                                    && isInterruption(failure)
                            ? new Change.InOrder(jobs.start(placement, record.attempt() + 1))
                            : marks.failed(record.failing(describe(failure, record)), !over));
        } else if (state instanceof JobState.Waiting waiting
                && !waiting.reason().equals("Pending")) {
            return new Turn(Optional.empty(), Optional.of(placement.node().name() + ": " + waiting.message()));
        }
        return Turn.RUNNING;
    }

    /** For a node that is no longer busy but still locked: its failed Job may yet start, and must go first. */
    Change release(ShimNode node) {
        Optional<KubeObject> live = node.recordOf(shim).flatMap(jobs::find).filter(job -> !isOver(job));
        return live.map(Change::delete).orElseGet(new NodeMarks(shim, node)::released);
    }

    /** A crash came between the label and the Job, or the Job was deleted before its result was read. */
    private Change withoutJob(Placement placement, NodeRecord record, NodeMarks marks, boolean safe) {
        Optional<String> refusal = view.refusal(Kind.JOB.ref(view.systemNamespace(), record.job()));
        if (refusal.isPresent()) {
            return marks.failed(record.failing("its Job was refused: " + refusal.get()), false);
        }
        return safe && mayRepeat(placement, record)
                ? jobs.create(placement, record.job())
                : marks.failed(record.abandoned(), false);
    }

    /** Otherwise the node goes back in line, where the checks for the other kind of work are made. */
    private boolean mayRepeat(Placement placement, NodeRecord record) {
        return record.isRemoval() != placement.wanted()
                && record.revision().equals(jobs.revisionFor(placement))
                && !shim.isOrphaning()
                && view.agentImage(shim.object()).isPresent();
    }

    private boolean isOver(KubeObject job) {
        return job.is("Complete")
                || job.is("Failed")
                || job.is("FailureTarget")
                || JobState.pod(job, view)
                        .filter(pod -> pod.terminating()
                                || pod.text("/status/phase").equals("Failed")
                                || !pod.at("/status/containerStatuses/0/state/terminated")
                                        .isMissingNode())
                        .isPresent();
    }

    private static boolean isInterruption(JobState.Failed failure) {
        return INTERRUPTIONS.contains(failure.reason())
                && !VERDICTS.contains(failure.exitCode().orElse(0));
    }

    private static String describe(JobState.Failed failure, NodeRecord record) {
        // The agent's verdict is a whole sentence; its log would only repeat the way there.
        boolean verdict =
                failure.exitCode().orElse(0) == 1 && !failure.message().startsWith("container ");
        String text = (record.attempt() > 1 ? "after " + record.attempt() + " attempts: " : "")
                + (verdict ? failure.message() : failure.explain());
        return Prose.head(text, FAILURE_LIMIT);
    }
}
