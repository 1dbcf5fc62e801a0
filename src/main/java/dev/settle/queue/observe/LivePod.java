package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.job.PodTrouble;
import dev.settle.job.Workloads;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the syncs need of one version of a pod. It is worked out once.
 *
 * @param node empty until it is scheduled
 * @param ended whether it has given back its requests
 * @param stuck whether a container waits for more than its usual start
 * @param footprint its requests, and its place among the node's pods
 */
public record LivePod(
        KubeObject object,
        String uid,
        Instant created,
        String node,
        boolean ended,
        boolean stuck,
        Observed state,
        Resources requests,
        Resources footprint,
        Map<String, String> parts,
        @Nullable Long exitCode,
        long restarts,
        Ties ties) {

    static final Workloads.Type TYPE = Workloads.type("", "Pod").orElseThrow();
    static final List<String> PATHS = paths();

    private static final List<String> ROLE_LABELS = List.of(
            "training.kubeflow.org/replica-type",
            "volcano.sh/task-spec",
            "jobset.sigs.k8s.io/replicatedjob-name",
            "spark-role",
            "ray.io/node-type");

    public static LivePod of(KubeObject pod) {
        return pod.derive(LivePod.class, LivePod::read);
    }

    /** Whether it counts against a node. */
    public boolean holds() {
        return !ended && !node.isEmpty();
    }

    public boolean awaitsNode() {
        return node.isEmpty() && state.is(Status.PENDING);
    }

    public String role() {
        for (String key : ROLE_LABELS) {
            Optional<String> role = object.label(key);
            if (role.isPresent()) {
                return role.get();
            }
        }
        return "";
    }

    private static LivePod read(KubeObject pod) {
        JsonNode spec = pod.json().path("spec");
        JsonNode status = pod.json().path("status");
        Observed state = Observed.of(pod, TYPE);
        Long exitCode = state.is(Status.SUCCEEDED) ? Long.valueOf(0) : null;
        long restarts = 0;
        boolean stuck = false;
        // Init containers come last, so that a sidecar's exit on a signal does not hide the exit that matters.
        for (String list : List.of("containerStatuses", "initContainerStatuses")) {
            for (JsonNode container : status.path(list)) {
                restarts += container.path("restartCount").asLong();
                long code = container
                        .path("state")
                        .path("terminated")
                        .path("exitCode")
                        .asLong();
                if (exitCode == null && code != 0 && state.isFinal()) {
                    exitCode = code;
                }
                JsonNode waiting = container.path("state").path("waiting");
                String reason = waiting.path("reason").asText();
                if (!PodTrouble.STARTING.contains(reason) && (state.is(Status.PENDING) || state.is(Status.RUNNING))) {
                    stuck = true;
                    state = state.as(
                            state.status().orElseThrow(),
                            reason,
                            "container " + container.path("name").asText() + ": " + reason + ": "
                                    + waiting.path("message").asText());
                }
            }
        }
        String node = spec.path("nodeName").asText();
        Optional<KubeObject.Condition> refusal =
                node.isEmpty() && state.is(Status.PENDING) ? pod.condition("PodScheduled") : Optional.empty();
        if (refusal.isPresent()) {
            state = state.as(
                    Status.PENDING, refusal.get().reason(), refusal.get().message());
        }
        PodRequests requests = PodRequests.of(spec, status);
        Resources total = requests.total();
        return new LivePod(
                pod,
                pod.uid(),
                pod.created(),
                node,
                state.isFinal(),
                stuck,
                state,
                total,
                total.plus(Resources.SLOT),
                requests.parts(),
                exitCode,
                restarts,
                Ties.of(pod));
    }

    private static List<String> paths() {
        List<String> paths = new ArrayList<>(List.of(
                "metadata.deletionGracePeriodSeconds",
                "spec.nodeName",
                "spec.schedulerName",
                "spec.overhead",
                "spec.resources.requests",
                "spec.containers.name",
                "spec.containers.resources.requests",
                "spec.initContainers.name",
                "spec.initContainers.resources.requests",
                "spec.initContainers.restartPolicy",
                "status.phase",
                "status.reason",
                "status.message",
                "status.startTime",
                "status.initContainerStatuses.lastState.terminated.finishedAt",
                "status.conditions.type",
                "status.conditions.reason",
                "status.conditions.message"));
        for (String list : List.of("status.containerStatuses.", "status.initContainerStatuses.")) {
            List.of(
                            "name",
                            "restartCount",
                            "resources.requests",
                            "allocatedResources",
                            "state.waiting",
                            "state.terminated.exitCode",
                            "state.terminated.reason",
                            "state.terminated.finishedAt")
                    .forEach(field -> paths.add(list + field));
        }
        return List.copyOf(paths);
    }
}
