package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of a cluster, each with its pods and its queue. What a job creates to do its work is no job itself.
 *
 * <p>A controller takes a census every second, so this reads no JSON: only what was derived from each version once.
 */
public final class Census {
    /** A TrainJob's pod is three owners away from it. Ownership can also be a loop. */
    private static final int DEEPEST = 6;

    private final Survey survey;
    private final Memberships memberships;
    /** Of every pod and workload, by UID. */
    private final Map<String, Ties> ties;

    private final Map<String, Root> roots = new HashMap<>();
    private final Map<String, Root> rootsByName = new HashMap<>();
    private final Map<String, Root> rootsByRayCluster = new HashMap<>();
    private final Map<String, String> workflowQueues = new HashMap<>();
    private final List<Root> inOrder = new ArrayList<>();
    private final List<LiveJob> jobs = new ArrayList<>();
    private final List<LivePod> loosePods = new ArrayList<>();

    private record Root(KubeObject object, String uid, Ties ties, Workloads.Type type, List<LivePod> pods) {}

    /** @param rayCluster the namespace and name of the RayCluster that it runs on; empty for any other kind */
    private record Workload(String uid, String key, String rayCluster, Ties ties) {
        static Workload read(KubeObject object) {
            String rayCluster = object.json().path("spec").has("rayClusterSpec")
                    ? Ties.key(object.namespace(), object.text("/status/rayClusterName"))
                    : "";
            return new Workload(object.uid(), Ties.key(object), rayCluster, Ties.of(object));
        }
    }

    public Census(Survey survey) {
        this.survey = survey;
        Watched.JOBS.values().forEach(survey::list);
        this.memberships = new Memberships(survey);
        List<KubeObject> podObjects = survey.list(Watched.PODS).objects();
        this.ties = new HashMap<>(2 * podObjects.size());
        Watched.JOBS.forEach(
                (type, watched) -> survey.list(watched).objects().forEach(object -> addWorkload(object, type)));
        if (ties.isEmpty() && survey.list(Watched.PODS).isBlind()) {
            survey.require(Watched.PODS); // Nothing could be seen at all: fail, in the server's words.
        }
        List<LivePod> pods = new ArrayList<>(podObjects.size());
        for (KubeObject object : podObjects) {
            LivePod pod = LivePod.of(object);
            Ties own = pod.ties();
            pods.add(pod);
            ties.put(pod.uid(), own);
            if (own.standalone() || (own.owner() == null && !rootsByName.containsKey(own.labelledJob()))) {
                addRoot(object, pod.uid(), own, LivePod.TYPE);
            }
        }
        for (LivePod pod : pods) {
            Root root = rootOf(pod);
            (root == null ? loosePods : root.pods()).add(pod);
        }
        inOrder.forEach(root -> jobs.add(jobOf(root)));
    }

    public List<LiveJob> jobs() {
        return jobs;
    }

    /** When a job that is still there says that it ended. */
    public Optional<Instant> endOf(String job) {
        return Optional.ofNullable(roots.get(job))
                .flatMap(root -> JobSpec.of(root.object(), root.type()).state().finished());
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
        return !isThere(job.uid())
                && Watched.jobKind(job.group(), job.kind())
                        .filter(kind -> survey.confirmsLoss(kind, job.namespace()))
                        .isPresent();
    }

    public boolean isGone(TaskRow task) {
        return !isThere(task.uid()) && survey.list(Watched.PODS).covers(task.namespace());
    }

    private boolean isThere(String uid) {
        return ties.containsKey(uid) && !survey.departed().contains(uid);
    }

    private void addWorkload(KubeObject object, Workloads.Type type) {
        Workload workload = object.derive(Workload.class, Workload::read);
        ties.put(workload.uid(), workload.ties());
        if (!workload.ties().part()) {
            Root root = addRoot(object, workload.uid(), workload.ties(), type);
            rootsByName.put(workload.key(), root);
            if (!workload.rayCluster().isEmpty()) {
                rootsByRayCluster.put(workload.rayCluster(), root);
            }
        }
    }

    private Root addRoot(KubeObject object, String uid, Ties own, Workloads.Type type) {
        Root root = new Root(object, uid, own, type, new ArrayList<>(1));
        roots.put(uid, root);
        inOrder.add(root);
        return root;
    }

    private @Nullable Root rootOf(LivePod pod) {
        Root root = roots.get(pod.uid());
        Ties next = pod.ties();
        for (int depth = 0; root == null && next != null && next.owner() != null && depth < DEEPEST; depth++) {
            KubeObject.Owner owner = next.owner();
            root = owner.kind().equals("RayCluster")
                    ? rootsByRayCluster.get(Ties.key(pod.object().namespace(), owner.name()))
                    : roots.get(owner.uid());
            next = root == null ? ties.get(owner.uid()) : null;
        }
        return root == null ? rootsByName.get(pod.ties().labelledJob()) : root;
    }

    private LiveJob jobOf(Root root) {
        JobSpec spec = JobSpec.of(root.object(), root.type());
        Membership membership = memberships.of(root.object(), root.uid(), spec, root.pods());
        KubeObject.Owner owner = root.ties().owner();
        Root parent = owner != null && owner.kind().equals(Ties.WORKFLOW) ? roots.get(owner.uid()) : null;
        if (parent != null
                && membership.queue().isEmpty()
                && membership.localQueue().isEmpty()) {
            membership = Membership.of(workflowQueues.computeIfAbsent(parent.uid(), uid -> queueOf(parent)), "");
        }
        return new LiveJob(root.object(), root.uid(), root.type(), spec, root.pods(), membership);
    }

    private String queueOf(Root workflow) {
        JobSpec spec = JobSpec.of(workflow.object(), workflow.type());
        return memberships
                .of(workflow.object(), workflow.uid(), spec, workflow.pods())
                .volcanoQueue();
    }
}
