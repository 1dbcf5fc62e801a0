package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The jobs of a cluster, each with its pods and its queue. What a job creates to do its work is no job itself. */
public final class Census {
    static final String WORKFLOW = "Workflow";
    /** A TrainJob's pod is three owners away from it. Ownership can also be a loop. */
    private static final int DEEPEST = 6;

    private final Survey survey;
    private final Memberships memberships;
    /** Pods and workloads, by UID. */
    private final Map<String, KubeObject> objects = new HashMap<>();

    private final Map<String, Root> roots = new LinkedHashMap<>();
    private final Map<String, Root> rootsByName = new HashMap<>();
    private final Map<String, Root> rootsByRayCluster = new HashMap<>();
    private final Map<String, LiveJob> jobs = new LinkedHashMap<>();
    private final List<LivePod> loosePods = new ArrayList<>();

    private record Root(KubeObject object, Workloads.Type type, List<LivePod> pods) {}

    public Census(Survey survey) {
        this.survey = survey;
        Watched.JOBS.forEach(
                (type, watched) -> survey.list(watched).objects().forEach(object -> addWorkload(object, type)));
        this.memberships = new Memberships(survey);
        List<KubeObject> pods = survey.list(Watched.PODS).objects();
        if (objects.isEmpty() && survey.list(Watched.PODS).isBlind()) {
            survey.require(Watched.PODS); // Nothing could be seen at all: fail, in the server's words.
        }
        for (KubeObject pod : pods) {
            objects.put(pod.uid(), pod);
            if (isStandalone(pod)) {
                roots.put(pod.uid(), new Root(pod, LivePod.TYPE, new ArrayList<>(1)));
            }
        }
        for (KubeObject pod : pods) {
            rootOf(pod, DEEPEST)
                    .or(() -> byLabel(pod))
                    .map(Root::pods)
                    .orElse(loosePods)
                    .add(LivePod.of(pod));
        }
        roots.forEach((uid, root) -> jobs.put(uid, jobOf(root)));
        jobs.replaceAll((uid, job) -> inheritingQueue(job));
    }

    public Collection<LiveJob> jobs() {
        return jobs.values();
    }

    public Optional<LiveJob> job(String uid) {
        return Optional.ofNullable(jobs.get(uid));
    }

    /** The pods that belong to no job. */
    public List<LivePod> loosePods() {
        return loosePods;
    }

    Memberships memberships() {
        return memberships;
    }

    /** Whether it was looked for where it would be, and is not there. */
    public boolean isGone(JobRow job) {
        return !objects.containsKey(job.uid())
                && Watched.jobKind(job.group(), job.kind())
                        .filter(kind -> survey.confirmsLoss(kind, job.namespace()))
                        .isPresent();
    }

    public boolean isGone(TaskRow task) {
        return !objects.containsKey(task.uid()) && survey.list(Watched.PODS).covers(task.namespace());
    }

    private void addWorkload(KubeObject object, Workloads.Type type) {
        objects.put(object.uid(), object);
        if (object.owner().filter(Census::ownsParts).isEmpty()) {
            Root root = new Root(object, type, new ArrayList<>());
            roots.put(object.uid(), root);
            rootsByName.put(Memberships.key(object.namespace(), object.name()), root);
            if (object.json().path("spec").has("rayClusterSpec")) {
                rootsByRayCluster.put(Memberships.key(object.namespace(), object.text("/status/rayClusterName")), root);
            }
        }
    }

    /** What a Workflow or a pod submits is a job of its own. */
    private static boolean ownsParts(KubeObject.Owner owner) {
        return !owner.kind().equals(WORKFLOW)
                && !owner.kind().equals("Pod")
                && Workloads.type(JobRow.groupOf(owner.apiVersion()), owner.kind())
                        .isPresent();
    }

    private boolean isStandalone(KubeObject pod) {
        return pod.label("paddleflow-job-framework")
                        .filter("standalone"::equals)
                        .isPresent()
                || (pod.json().path("metadata").path("ownerReferences").isEmpty()
                        && byLabel(pod).isEmpty());
    }

    private Optional<Root> rootOf(KubeObject object, int depth) {
        Root own = roots.get(object.uid());
        if (own != null || depth == 0) {
            return Optional.ofNullable(own);
        }
        return object.owner()
                .flatMap(owner -> owner.kind().equals("RayCluster")
                        ? Optional.ofNullable(rootsByRayCluster.get(Memberships.key(object.namespace(), owner.name())))
                        : Optional.ofNullable(objects.get(owner.uid())).flatMap(parent -> rootOf(parent, depth - 1)));
    }

    /** A label names a job, not a UID; so a pod whose owner was an earlier job of that name does not count. */
    private Optional<Root> byLabel(KubeObject pod) {
        return pod.label("paddleflow-job-id")
                .or(() -> pod.label("sparkoperator.k8s.io/app-name"))
                .filter(name -> pod.owner().filter(Census::ownsParts).isEmpty())
                .map(name -> rootsByName.get(Memberships.key(pod.namespace(), name)));
    }

    private LiveJob jobOf(Root root) {
        JobSpec spec = JobSpec.of(root.object(), root.type());
        return new LiveJob(root.object(), root.type(), root.pods(), memberships.of(root.object(), spec, root.pods()));
    }

    private LiveJob inheritingQueue(LiveJob job) {
        if (!job.membership().queue().isEmpty()
                || !job.membership().localQueue().isEmpty()) {
            return job;
        }
        return job.object()
                .owner()
                .filter(owner -> owner.kind().equals(WORKFLOW))
                .map(owner -> jobs.get(owner.uid()))
                .map(parent -> new LiveJob(
                        job.object(),
                        job.type(),
                        job.pods(),
                        Membership.of(parent.membership().volcanoQueue(), "")))
                .orElse(job);
    }
}
