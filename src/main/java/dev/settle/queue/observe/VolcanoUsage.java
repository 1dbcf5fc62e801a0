package dev.settle.queue.observe;

import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What pods, jobs and PodGroups hold and want in each Volcano queue or elastic quota, across all namespaces. */
final class VolcanoUsage {
    private final Memberships memberships;
    private final Map<String, Usage> queues = new HashMap<>();
    /** By PodGroup UID; a group is here once it has a pod that has not ended. */
    private final Map<String, Resources> heldByGroup = new HashMap<>();

    VolcanoUsage(Census census) {
        this.memberships = census.memberships();
        Set<String> groupsOfJobs = new HashSet<>();
        for (LiveJob job : census.jobs()) {
            String queue = job.membership().volcanoQueue();
            groupsOfJobs.add(job.membership().ticket());
            job.pods().forEach(pod -> add(pod, queue, false));
            if (!queue.isEmpty()) {
                add(job, of(queue));
            }
        }
        census.loosePods().forEach(pod -> add(pod, "", true));
        memberships.podGroups().forEach(group -> add(group, groupsOfJobs.contains(group.uid())));
    }

    Usage of(String queue) {
        return queues.computeIfAbsent(queue, name -> new Usage());
    }

    private void add(LivePod pod, String queueOfJob, boolean loose) {
        if (pod.ended()) {
            return;
        }
        Optional<PodGroup> group = memberships.podGroup(pod);
        String queue = group.isPresent() ? group.get().queue() : memberships.volcanoQueue(pod, queueOfJob);
        if (queue.isEmpty()) {
            return;
        }
        Usage usage = of(queue);
        Resources held = pod.holds() ? pod.footprint() : Resources.NONE;
        usage.used = usage.used.plus(held);
        group.ifPresent(own -> heldByGroup.merge(own.uid(), held, Resources::plus));
        if (loose && pod.awaitsNode()) {
            usage.count(false, false, pod.footprint());
        }
    }

    private static void add(LiveJob job, Usage usage) {
        Observed state = job.state();
        if (job.isAborted()) {
            usage.note(job.object().kind().name() + " "
                    + Ties.key(job.object())
                    + " is aborted, and stays until it is resumed or deleted");
        } else if (!state.isFinal()) {
            Optional<Backlog> backlog = job.backlog();
            usage.count(
                    !state.is(Status.PENDING),
                    state.is(Status.PENDING),
                    backlog.map(Backlog::demand).orElse(Resources.NONE));
        }
    }

    private void add(PodGroup group, boolean hasJob) {
        Usage usage = of(group.queue());
        Resources least = group.minimum();
        boolean empty = !heldByGroup.containsKey(group.uid());
        if (group.phase().equals("Inqueue")) {
            usage.reserved = usage.reserved.plus(least.minus(heldByGroup.getOrDefault(group.uid(), Resources.NONE)));
            if (empty) {
                usage.note("PodGroup " + group.key() + " is Inqueue with no pods"
                        + (least.isZero() ? "" : ", and holds " + least));
            }
        } else if (!group.isAdmitted() && empty && !hasJob) {
            usage.count(false, true, least);
        }
    }
}
