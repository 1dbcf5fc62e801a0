package dev.settle.queue.observe;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The many ways in which a job or a pod names its queue. */
final class Memberships {
    /** Where the kinds of job name a Volcano queue. */
    static final List<String> PATHS = List.of(
            "spec.queue",
            "spec.runPolicy.schedulingPolicy.queue",
            "spec.schedulingPolicy.queue",
            "spec.batchSchedulerOptions.queue");

    private static final List<JsonPointer> QUEUE_POINTERS = PATHS.stream()
            .map(path -> JsonPointer.compile("/" + path.replace('.', '/')))
            .toList();
    private static final String VOLCANO_KEY = "volcano.sh/queue-name";
    private static final String SCHEDULING_KEY = "scheduling.volcano.sh/queue-name";
    private static final String DEFAULT = "default";

    private final Survey survey;
    private final Map<String, KueueWorkload> workloadsByOwner = new HashMap<>();
    private final Map<String, KubeObject> groupsByOwner = new HashMap<>();
    private final Map<String, KubeObject> groupsByName = new HashMap<>();
    private final Map<String, String> clusterQueues = new HashMap<>();
    private final Map<String, String> namespaceQueues = new HashMap<>();
    /** By the name of a PriorityClass; the default is under the empty name. */
    private final Map<String, Long> priorities = new HashMap<>();

    Memberships(Survey survey) {
        this.survey = survey;
        for (KubeObject object : survey.list(Watched.WORKLOADS).objects()) {
            KueueWorkload workload = KueueWorkload.of(object);
            if (!workload.problem().isEmpty()) {
                warnOf(object, workload.problem());
            }
            // The Workload of a group of pods has each of them for an owner.
            Stream.concat(
                            object.label("kueue.x-k8s.io/job-uid").stream(),
                            object.at("/metadata/ownerReferences").findValuesAsText("uid").stream())
                    .forEach(
                            uid -> workloadsByOwner.merge(uid, workload, (one, other) -> one.finished() ? other : one));
        }
        for (KubeObject group : survey.list(Watched.POD_GROUPS).objects()) {
            groupsByName.put(key(group.namespace(), group.name()), group);
            group.owner().ifPresent(owner -> groupsByOwner.put(owner.uid(), group));
        }
        if (groupsByName.values().stream()
                .anyMatch(group -> !priorityClassOf(group).isEmpty())) {
            for (KubeObject priority : survey.list(Watched.PRIORITY_CLASSES).objects()) {
                priorities.put(priority.name(), priority.at("/value").asLong());
                if (priority.at("/globalDefault").asBoolean()) {
                    priorities.put("", priority.at("/value").asLong());
                }
            }
        }
        survey.list(Watched.LOCAL_QUEUES)
                .objects()
                .forEach(queue ->
                        clusterQueues.put(key(queue.namespace(), queue.name()), queue.text("/spec/clusterQueue")));
    }

    static String key(String namespace, String name) {
        return namespace + "/" + name;
    }

    Membership of(KubeObject job, JobSpec spec, List<LivePod> pods) {
        return kueue(job, spec, pods)
                .or(() -> byPodGroup(job, pods))
                .orElseGet(() -> Membership.of(byName(job, spec, pods), ""));
    }

    private String byName(KubeObject job, JobSpec spec, List<LivePod> pods) {
        for (JsonPointer field : QUEUE_POINTERS) {
            if (!job.json().at(field).asText("").isEmpty()) {
                return job.json().at(field).asText();
            }
        }
        List<JsonNode> witnesses = new ArrayList<>(List.of(job.json()));
        spec.groups().forEach(group -> witnesses.add(group.template()));
        pods.forEach(pod -> witnesses.add(pod.object().json()));
        boolean volcano = job.kind().group().equals("batch.volcano.sh");
        for (JsonNode witness : witnesses) {
            Optional<String> queue = named(witness);
            if (queue.isPresent()) {
                return queue.get();
            }
            volcano |= usesVolcano(witness);
        }
        return volcano ? defaultQueue(job.namespace()) : "";
    }

    /** The Volcano queue that a pod counts against, given its job's; empty if there is none. */
    String volcanoQueue(KubeObject pod, String ofJob) {
        return podGroup(pod)
                .map(Memberships::queueOf)
                .or(() -> named(pod.json()))
                .orElseGet(() -> ofJob.isEmpty() && usesVolcano(pod.json()) ? defaultQueue(pod.namespace()) : ofJob);
    }

    Optional<KubeObject> podGroup(KubeObject pod) {
        return pod.annotation("scheduling.k8s.io/group-name").map(name -> groupsByName.get(key(pod.namespace(), name)));
    }

    static String queueOf(KubeObject podGroup) {
        return podGroup.at("/spec/queue").asText(DEFAULT);
    }

    private static String priorityClassOf(KubeObject podGroup) {
        return podGroup.text("/spec/priorityClassName");
    }

    /** The CRD lets in amounts that are no quantities, and one tenant's must not stop the sync for all. */
    Resources minimumOf(KubeObject podGroup) {
        try {
            return Resources.parse(podGroup.at("/spec/minResources"));
        } catch (IllegalArgumentException e) {
            warnOf(podGroup, String.valueOf(e.getMessage()));
            return Resources.NONE;
        }
    }

    private void warnOf(KubeObject object, String problem) {
        survey.warn(
                object.kind().name() + " " + key(object.namespace(), object.name()) + ": " + Observed.clip(problem));
    }

    /** Empty if there is no such LocalQueue. */
    String clusterQueue(String namespace, String localQueue) {
        return clusterQueues.getOrDefault(key(namespace, localQueue), "");
    }

    private Optional<Membership> kueue(KubeObject job, JobSpec spec, List<LivePod> pods) {
        KueueWorkload workload = workloadsByOwner.get(job.uid());
        if (workload != null && !workload.localQueue().isEmpty()) {
            String queue = workload.clusterQueue().isEmpty()
                    ? clusterQueue(job.namespace(), workload.localQueue())
                    : workload.clusterQueue();
            // What one pod of a group wants is not what the group's Workload does.
            Optional<Resources> demand = Optional.of(workload.demand())
                    .filter(whole -> workload.problem().isEmpty())
                    .filter(whole -> !spec.planned().isEmpty() || pods.isEmpty());
            return Optional.of(new Membership(
                    queue,
                    workload.localQueue(),
                    workload.object().uid(),
                    workload.holdsQuota(),
                    workload.object().at("/spec/priority").asLong(),
                    workload.message(),
                    demand,
                    Optional.empty()));
        }
        // Kueue suspends each job that it manages, so one that runs without a label is none of its own.
        boolean byDefault = spec.state().reason().equals(JobRow.SUSPENDED)
                && clusterQueues.containsKey(key(job.namespace(), DEFAULT));
        return job.label("kueue.x-k8s.io/queue-name")
                .filter(name -> !name.isEmpty())
                .or(() -> byDefault ? Optional.of(DEFAULT) : Optional.empty())
                .map(local -> Membership.of(clusterQueue(job.namespace(), local), local));
    }

    private Optional<Membership> byPodGroup(KubeObject job, List<LivePod> pods) {
        if (groupsByName.isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(groupsByOwner.get(job.uid()))
                .or(() -> Optional.ofNullable(groupsByName.get(key(job.namespace(), job.name() + "-" + job.uid()))))
                .or(() -> pods.stream()
                        .flatMap(pod -> podGroup(pod.object()).stream())
                        .findFirst())
                .map(group -> new Membership(
                        queueOf(group),
                        "",
                        group.uid(),
                        !List.of("", "Pending").contains(group.text("/status/phase")),
                        priorities.getOrDefault(priorityClassOf(group), priorities.getOrDefault("", 0L)),
                        group.condition("Unschedulable")
                                .filter(KubeObject.Condition::holds)
                                .map(KubeObject.Condition::message)
                                .orElse(""),
                        Optional.empty(),
                        Optional.of(minimumOf(group)).filter(least -> !least.isZero())));
    }

    private static Optional<String> named(JsonNode objectOrTemplate) {
        JsonNode metadata = objectOrTemplate.path("metadata");
        JsonNode annotations = metadata.path("annotations");
        String name = annotations
                .path(SCHEDULING_KEY)
                .asText(annotations
                        .path(VOLCANO_KEY)
                        .asText(metadata.path("labels").path(VOLCANO_KEY).asText()));
        return name.isEmpty() ? Optional.empty() : Optional.of(name);
    }

    private static boolean usesVolcano(JsonNode podOrTemplate) {
        return podOrTemplate.path("spec").path("schedulerName").asText().equals("volcano");
    }

    private String defaultQueue(String namespace) {
        if (namespaceQueues.isEmpty()) {
            survey.list(Watched.NAMESPACES)
                    .objects()
                    .forEach(one -> namespaceQueues.put(
                            one.name(), one.annotation(SCHEDULING_KEY).orElse(DEFAULT)));
        }
        return namespaceQueues.getOrDefault(namespace, DEFAULT);
    }
}
