package dev.settle.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jobs that run one pod once, with a deadline. */
public final class Jobs {
    /** The pod's own deadline comes first: it keeps the pod and its log, and the Job's deletes them. */
    private static final Duration DEADLINE_MARGIN = Duration.ofSeconds(30);

    private static final Source JOBS = Source.of(Kind.JOB)
            .managed()
            .keeping(Fields.of(
                    "spec.suspend",
                    "spec.activeDeadlineSeconds",
                    "spec.template.spec.activeDeadlineSeconds",
                    "spec.template.spec.nodeName",
                    "spec.template.spec.containers.name",
                    "status.conditions",
                    "status.startTime",
                    "status.completionTime"));
    private static final Source PODS = Source.of(Kind.POD).managed().keeping(PodTrouble.FIELDS);

    private Jobs() {}

    /** settle's Jobs in a namespace, with the fields that {@link JobState} reads. */
    public static Source in(String namespace) {
        return JOBS.in(namespace);
    }

    /** Their pods, with the fields that {@link PodTrouble} reads. */
    public static Source podsIn(String namespace) {
        return PODS.in(namespace);
    }

    /**
     * A Job that is not retried: whoever wants another attempt makes another Job.
     *
     * @param labels for the Job and its pod
     * @param keepFor how long it stays after its end; null to keep it until its owner goes
     */
    public static KubeObject of(
            Ref ref, Map<String, String> labels, ObjectNode podSpec, Duration deadline, @Nullable Duration keepFor) {
        Map<String, String> allLabels = new HashMap<>(labels);
        allLabels.put(KubeObject.MANAGED_BY, "settle");
        ObjectNode pod = Json.object();
        pod.setAll(podSpec);
        pod.put("restartPolicy", "Never").put("activeDeadlineSeconds", Math.max(1, deadline.toSeconds()));
        ObjectNode spec = Json.object(
                "backoffLimit", 0, "template", Json.object("metadata", Json.object("labels", allLabels), "spec", pod));
        spec.put("activeDeadlineSeconds", deadline.plus(DEADLINE_MARGIN).toSeconds());
        if (keepFor != null) {
            spec.put("ttlSecondsAfterFinished", keepFor.toSeconds());
        }
        return KubeObject.of(ref, "spec", spec).withLabels(allLabels);
    }

    /** Keeps the kubelet from expanding {@code $(NAME)} in a command, an argument or a variable's value. */
    public static String literal(String text) {
        return text.replace("$", "$$");
    }

    /** The rights to run Jobs and to explain how they ended. */
    public static List<Permission> permissions(Scope scope) {
        return List.of(
                Permission.to(scope, Kind.JOB, "get", "list", "watch", "create", "delete"),
                Permission.toRead(scope, Kind.POD),
                Permission.to(scope, Kind.POD, "get").on("log").optional(),
                Permission.toRead(scope, Kind.EVENT).optional());
    }
}
