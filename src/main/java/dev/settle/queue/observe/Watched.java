package dev.settle.queue.observe;

import dev.settle.cluster.Fields;
import dev.settle.job.Workloads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A kind that the syncs read, at whichever version the cluster prefers, and the fields that they keep of it. */
public record Watched(String group, String kind, Fields fields) {
    private static final String VOLCANO = "scheduling.volcano.sh";
    private static final String KUEUE = "kueue.x-k8s.io";

    public static final Watched PODS = of("", "Pod", LivePod.PATHS);
    public static final Watched NODES = of(
            "",
            "Node",
            List.of(
                    "spec.unschedulable",
                    "spec.taints",
                    "status.allocatable",
                    "status.addresses",
                    "status.conditions.type",
                    "status.conditions.status"));

    static final Watched NAMESPACES = of("", "Namespace", List.of());
    static final Watched QUEUES = of(VOLCANO, "Queue", List.of("spec", "status.state", "status.allocated"));
    static final Watched ELASTIC_QUOTAS = of(VOLCANO, "ElasticResourceQuota", List.of("spec", "status"));
    static final Watched POD_GROUPS = of(VOLCANO, "PodGroup", PodGroup.PATHS);
    static final Watched PRIORITY_CLASSES = of("scheduling.k8s.io", "PriorityClass", List.of("value", "globalDefault"));
    static final Watched CLUSTER_QUEUES =
            of(KUEUE, "ClusterQueue", List.of("spec", "status.conditions", "status.flavorsReservation"));
    static final Watched LOCAL_QUEUES = of(KUEUE, "LocalQueue", List.of("spec", "status.conditions"));
    static final Watched COHORTS = of(KUEUE, "Cohort", List.of("spec"));
    static final Watched WORKLOADS = of(KUEUE, "Workload", KueueWorkload.PATHS);

    /** Every kind of job but the bare pod. */
    static final Map<Workloads.Type, Watched> JOBS = jobs();

    public static List<Watched> all() {
        Stream<Watched> others = Stream.of(
                PODS,
                NODES,
                NAMESPACES,
                QUEUES,
                ELASTIC_QUOTAS,
                POD_GROUPS,
                PRIORITY_CLASSES,
                CLUSTER_QUEUES,
                LOCAL_QUEUES,
                COHORTS,
                WORKLOADS);
        return Stream.concat(others, JOBS.values().stream()).toList();
    }

    /** With the bare pod. */
    public static Stream<Watched> jobKinds() {
        return Stream.concat(JOBS.values().stream(), Stream.of(PODS));
    }

    /** Empty for a kind that only a later settle knows. */
    public static Optional<Watched> jobKind(String group, String kind) {
        return Workloads.type(group, kind).map(type -> JOBS.getOrDefault(type, PODS));
    }

    /** As RBAC names it. */
    public String plural() {
        return kind.toLowerCase(Locale.ROOT) + (kind.endsWith("s") ? "es" : "s");
    }

    private static Watched of(String group, String kind, List<String> paths) {
        return new Watched(group, kind, Fields.of(paths.toArray(String[]::new)));
    }

    private static Map<Workloads.Type, Watched> jobs() {
        Map<Workloads.Type, Watched> jobs = new LinkedHashMap<>();
        for (Workloads.Type type : Workloads.TYPES) {
            List<String> paths = new ArrayList<>(Workloads.PATHS);
            if (type.kind().equals(Ties.WORKFLOW)) {
                // The rest of its status has an entry for each step, and may hold their parameters.
                paths.remove("status");
                paths.addAll(List.of(
                        "status.phase", "status.message", "status.progress", "status.startedAt", "status.finishedAt"));
            }
            paths.addAll(JobSpec.QUEUE_PATHS);
            paths.addAll(Templates.paths(type));
            if (!type.group().isEmpty()) {
                jobs.put(type, of(type.group(), type.kind(), paths));
            }
        }
        return Collections.unmodifiableMap(jobs);
    }
}
