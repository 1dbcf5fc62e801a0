package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The many ways in which a job or a pod names its queue. */
final class Memberships {
    private static final String DEFAULT = "default";

    private final Survey survey;
    private final Map<String, KueueWorkload> workloadsByOwner = new HashMap<>();
    private final Map<String, PodGroup> groupsByOwner = new HashMap<>();
    private final Map<String, PodGroup> groupsByName = new LinkedHashMap<>();
    private final Map<String, String> clusterQueues = new HashMap<>();
    private final Map<String, String> namespaceQueues = new HashMap<>();
    /** By the name of a PriorityClass; the default is under the empty name. */
    private final Map<String, Long> priorities = new HashMap<>();

    Memberships(Survey survey) {
        this.survey = survey;
        for (KubeObject object : survey.list(Watched.WORKLOADS).objects()) {
            KueueWorkload workload = KueueWorkload.of(object);
            warnOf(object, workload.problem());
            for (String owner : workload.owners()) {
                workloadsByOwner.merge(owner, workload, (one, other) -> one.finished() ? other : one);
            }
        }
        boolean prioritised = false;
        for (KubeObject object : survey.list(Watched.POD_GROUPS).objects()) {
            PodGroup group = PodGroup.of(object);
            warnOf(object, group.problem());
            groupsByName.put(group.key(), group);
            groupsByOwner.put(group.owner(), group);
            prioritised |= !group.priorityClass().isEmpty();
        }
        if (prioritised) {
            for (KubeObject priority : survey.list(Watched.PRIORITY_CLASSES).objects()) {
                priorities.put(priority.name(), priority.at("/value").asLong());
                if (priority.at("/globalDefault").asBoolean()) {
                    priorities.put("", priority.at("/value").asLong());
                }
            }
        }
        survey.list(Watched.LOCAL_QUEUES)
                .objects()
                .forEach(queue -> clusterQueues.put(Ties.key(queue), queue.text("/spec/clusterQueue")));
    }

    Membership of(KubeObject job, String uid, JobSpec spec, List<LivePod> pods) {
        return kueue(job, uid, spec, pods)
                .or(() -> byPodGroup(job, uid, pods))
                .orElseGet(() -> Membership.of(spec.queue().isEmpty() ? byPods(job, spec, pods) : spec.queue(), ""));
    }

    private String byPods(KubeObject job, JobSpec spec, List<LivePod> pods) {
        boolean volcano = spec.volcano();
        for (LivePod pod : pods) {
            if (!pod.ties().queue().isEmpty()) {
                return pod.ties().queue();
            }
            volcano |= pod.ties().volcano();
        }
        return volcano ? defaultQueue(job.namespace()) : "";
    }

    /** The Volcano queue of a pod that has no PodGroup, given its job's; empty if there is none. */
    String volcanoQueue(LivePod pod, String ofJob) {
        if (!pod.ties().queue().isEmpty()) {
            return pod.ties().queue();
        }
        return ofJob.isEmpty() && pod.ties().volcano()
                ? defaultQueue(pod.object().namespace())
                : ofJob;
    }

    Collection<PodGroup> podGroups() {
        return groupsByName.values();
    }

    Optional<PodGroup> podGroup(LivePod pod) {
        return Optional.ofNullable(groupsByName.get(pod.ties().podGroup()));
    }

    private void warnOf(KubeObject object, String problem) {
        if (!problem.isEmpty()) {
            survey.warn(object.kind().name() + " " + Ties.key(object) + ": " + Observed.clip(problem));
        }
    }

    /** Empty if there is no such LocalQueue. */
    String clusterQueue(String namespace, String localQueue) {
        return clusterQueues.getOrDefault(Ties.key(namespace, localQueue), "");
    }

    private Optional<Membership> kueue(KubeObject job, String uid, JobSpec spec, List<LivePod> pods) {
        KueueWorkload workload = workloadsByOwner.get(uid);
        if (workload != null && !workload.localQueue().isEmpty()) {
            String queue = workload.clusterQueue().isEmpty()
                    ? clusterQueue(job.namespace(), workload.localQueue())
                    : workload.clusterQueue();
            // What one pod of a group wants is not what the group's Workload does.
            boolean whole = workload.problem().isEmpty() && (!spec.planned().isEmpty() || pods.isEmpty());
            return Optional.of(new Membership(
                    queue,
                    workload.localQueue(),
                    workload.uid(),
                    workload.holdsQuota(),
                    workload.priority(),
                    workload.message(),
                    whole ? Optional.of(workload.demand()) : Optional.empty(),
                    Optional.empty()));
        }
        String local = spec.labels().getOrDefault("kueue.x-k8s.io/queue-name", "");
        // Kueue suspends each job that it manages, so one that runs without a label is none of its own.
        if (local.isEmpty()
                && spec.state().reason().equals(JobRow.SUSPENDED)
                && clusterQueues.containsKey(Ties.key(job.namespace(), DEFAULT))) {
            local = DEFAULT;
        }
        return local.isEmpty()
                ? Optional.empty()
                : Optional.of(Membership.of(clusterQueue(job.namespace(), local), local));
    }

    private Optional<Membership> byPodGroup(KubeObject job, String uid, List<LivePod> pods) {
        if (groupsByName.isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(groupsByOwner.get(uid))
                .or(() -> Optional.ofNullable(groupsByName.get(Ties.key(job) + "-" + uid)))
                .or(() -> pods.stream().flatMap(pod -> podGroup(pod).stream()).findFirst())
                .map(group -> new Membership(
                        group.queue(),
                        "",
                        group.uid(),
                        group.isAdmitted(),
                        priorities.getOrDefault(group.priorityClass(), priorities.getOrDefault("", 0L)),
                        group.message(),
                        Optional.empty(),
                        Optional.of(group.minimum()).filter(least -> !least.isZero())));
    }

    private String defaultQueue(String namespace) {
        if (namespaceQueues.isEmpty()) {
            survey.list(Watched.NAMESPACES)
                    .objects()
                    .forEach(one -> namespaceQueues.put(
                            one.name(), one.annotation(Ties.QUEUE_KEY).orElse(DEFAULT)));
        }
        return namespaceQueues.getOrDefault(namespace, DEFAULT);
    }
}
