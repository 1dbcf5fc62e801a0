package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.PodSet;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A job in the cluster, with its pods and its queue. */
public record LiveJob(
        KubeObject object, String uid, Workloads.Type type, JobSpec spec, List<LivePod> pods, Membership membership) {
    /** Its own word, with what its pods add. */
    public Observed state() {
        Observed own = spec.state();
        if (!own.is(Status.PENDING) || isStopped()) {
            return own;
        }
        // A Job counts only ready pods, so one that is busy but has a readiness probe looks idle.
        if (type.group().equals("batch")
                && pods.stream()
                        .anyMatch(pod ->
                                pod.state().is(Status.RUNNING) || pod.state().is(Status.SUCCEEDED))) {
            return own.as(Status.RUNNING, "", "");
        }
        return pods.stream()
                .filter(pod ->
                        pod.state().is(Status.PENDING) && !pod.state().message().isEmpty())
                .min(Comparator.comparing(pod -> !pod.stuck()))
                .map(pod ->
                        own.as(Status.PENDING, pod.state().reason(), pod.state().message()))
                .orElse(own);
    }

    private boolean isStopped() {
        return spec.state().reason().equals(JobRow.SUSPENDED) || isAborted();
    }

    public boolean isAborted() {
        return spec.state().is(Status.PENDING) && spec.state().reason().equals(JobRow.ABORTED);
    }

    /** When a node took on its first pod. */
    public Optional<Instant> firstPodStart() {
        return pods.stream().flatMap(pod -> pod.state().started().stream()).min(Comparator.naturalOrder());
    }

    public boolean isAllPending() {
        return !pods.isEmpty() && pods.stream().allMatch(pod -> pod.state().is(Status.PENDING));
    }

    /** Its own end, or else its last pod's. */
    public Optional<Instant> finished() {
        return spec.state()
                .finished()
                .or(() -> pods.stream()
                        .flatMap(pod -> pod.state().finished().stream())
                        .max(Comparator.naturalOrder()));
    }

    /** What its pods hold on nodes. */
    public Resources held() {
        return pods.stream().filter(LivePod::holds).map(LivePod::footprint).reduce(Resources.NONE, Resources::plus);
    }

    /** Empty if none of it waits. */
    public Optional<Backlog> backlog() {
        Observed state = state();
        boolean pending = state.is(Status.PENDING);
        if (!pending && (!state.is(Status.RUNNING) || !awaitsNodes())) {
            return Optional.empty();
        }
        Resources demand = pods.stream()
                .filter(LivePod::awaitsNode)
                .map(LivePod::footprint)
                .reduce(Resources.NONE, Resources::plus);
        if (pending) {
            Resources whole = membership
                    .demand()
                    .orElseGet(
                            () -> spec.planned().stream().map(PodSet::total).reduce(Resources.NONE, Resources::plus));
            demand = isAborted() ? Resources.NONE : demand.max(whole.minus(held()));
        }
        Resources minimum =
                pending ? membership.minimum().map(least -> least.minus(held())).orElse(demand) : demand;
        List<PodSet> planned = pods.stream().allMatch(LivePod::ended) ? spec.planned() : List.of();
        return Optional.of(new Backlog(
                demand,
                minimum,
                planned,
                membership.admitted(),
                membership.priority(),
                Observed.clip(membership.message())));
    }

    private boolean awaitsNodes() {
        for (LivePod pod : pods) {
            if (pod.awaitsNode()) {
                return true;
            }
        }
        return false;
    }
}
