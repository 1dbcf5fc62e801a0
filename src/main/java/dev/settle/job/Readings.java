package dev.settle.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState.Phase;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** How pods, Jobs and the kinds that are modelled on them say where they stand. */
final class Readings {
    private Readings() {}

    static WorkloadState pod(KubeObject pod) {
        String value = pod.text("/status/phase");
        Phase phase = switch (value) {
            case "", "Pending" -> Phase.PENDING;
            case "Running" -> Phase.RUNNING;
            case "Succeeded" -> Phase.SUCCEEDED;
            case "Failed" -> Phase.FAILED;
            default -> Phase.UNKNOWN;
        };
        List<JsonNode> containers = Pods.allStatuses(pod);
        String message = pod.text("/status/message");
        if (phase == Phase.FAILED && message.isEmpty()) {
            message = containers.stream()
                    .filter(container ->
                            container.at("/state/terminated/exitCode").asInt() != 0)
                    .map(Readings::exit)
                    .collect(Collectors.joining("; "));
        }
        Optional<Instant> end = containers.stream()
                .flatMap(container -> Json.time(container.at("/state/terminated/finishedAt")).stream())
                .max(Comparator.naturalOrder());
        return WorkloadState.of(phase, phase == Phase.UNKNOWN ? value : pod.text("/status/reason"), message)
                .between(phase == Phase.PENDING ? Optional.empty() : time(pod, "/status/startTime"), end);
    }

    private static String exit(JsonNode container) {
        JsonNode end = container.at("/state/terminated");
        return "container " + container.path("name").asText() + " exited with code "
                + end.path("exitCode").asInt()
                + (end.hasNonNull("reason") ? " (" + end.path("reason").asText() + ")" : "");
    }

    static WorkloadState batchJob(KubeObject job) {
        // Active pods may still be pending, and a failed pod is not yet a failed Job.
        boolean begun = job.at("/status/ready").asInt() > 0
                || job.at("/status/succeeded").asInt() > 0
                || job.at("/status/failed").asInt() > 0
                || job.is("SuccessCriteriaMet")
                || job.is("FailureTarget");
        WorkloadState state = ended(job, "Complete")
                .or(() -> suspended(job))
                .orElseGet(() -> WorkloadState.of(begun ? Phase.RUNNING : Phase.PENDING));
        return state.phase() == Phase.PENDING ? state : withOwnTimes(state, job);
    }

    static WorkloadState jobSet(KubeObject set) {
        return jobGroup(set, "Completed", "/status/replicatedJobsStatus");
    }

    static WorkloadState trainJob(KubeObject job) {
        return jobGroup(job, "Complete", "/status/jobsStatus");
    }

    /** JobSet and TrainJob have no Running condition, only counts for their Jobs. */
    private static WorkloadState jobGroup(KubeObject group, String success, String counts) {
        boolean begun = Json.items(group.at(counts)).stream()
                .anyMatch(jobs -> jobs.path("active").asInt()
                                + jobs.path("ready").asInt()
                                + jobs.path("succeeded").asInt()
                        > 0);
        return ended(group, success)
                .or(() -> suspended(group))
                .orElseGet(() -> WorkloadState.of(begun ? Phase.RUNNING : Phase.PENDING));
    }

    static WorkloadState volcanoJob(KubeObject job) {
        String value = job.text("/status/state/phase");
        Phase phase = switch (value) {
            // An aborted job can be resumed.
            case "", "Pending", "Aborted" -> Phase.PENDING;
            case "Running", "Restarting", "Completing" -> Phase.RUNNING;
            case "Terminating", "Aborting" -> Phase.TERMINATING;
            case "Completed" -> Phase.SUCCEEDED;
            case "Failed" -> Phase.FAILED;
            case "Terminated" -> Phase.TERMINATED;
            default -> Phase.UNKNOWN;
        };
        String reason = phase == Phase.UNKNOWN || value.startsWith("Abort") ? value : job.text("/status/state/reason");
        // Its conditions are a list of past phases.
        Optional<Instant> start = Json.items(job.at("/status/conditions")).stream()
                .filter(past -> past.path("status").asText().equals("Running"))
                .flatMap(past -> Json.time(past.path("lastTransitionTime")).stream())
                .findFirst();
        return WorkloadState.of(phase, reason, job.text("/status/state/message"))
                .between(start, time(job, "/status/state/lastTransitionTime"));
    }

    static WorkloadState trainingJob(KubeObject job) {
        WorkloadState state = ended(job, "Succeeded")
                .or(() -> suspended(job))
                .or(() -> when(job, "Restarting", Phase.RUNNING))
                .or(() -> when(job, "Running", Phase.RUNNING))
                .orElseGet(() -> WorkloadState.of(Phase.PENDING));
        return state.phase() == Phase.PENDING ? state : withOwnTimes(state, job);
    }

    /** The first version of MPIJob has no conditions. */
    static WorkloadState mpiJob(KubeObject job) {
        return switch (job.text("/status/launcherStatus")) {
            case "Active" -> withOwnTimes(WorkloadState.of(Phase.RUNNING), job);
            case "Succeeded" -> withOwnTimes(WorkloadState.of(Phase.SUCCEEDED), job);
            case "Failed" -> withOwnTimes(WorkloadState.of(Phase.FAILED, "LauncherFailed", ""), job);
            default -> trainingJob(job);
        };
    }

    private static Optional<WorkloadState> ended(KubeObject workload, String success) {
        return when(workload, "Failed", Phase.FAILED).or(() -> when(workload, success, Phase.SUCCEEDED));
    }

    static Optional<WorkloadState> suspended(KubeObject workload) {
        boolean suspended = workload.is("Suspended")
                || workload.at("/spec/suspend").asBoolean()
                || workload.at("/spec/runPolicy/suspend").asBoolean();
        return suspended ? Optional.of(WorkloadState.of(Phase.PENDING, "Suspended", "")) : Optional.empty();
    }

    /** Old conditions stay in the list as False, and in any order. */
    private static Optional<WorkloadState> when(KubeObject workload, String type, Phase phase) {
        return workload.condition(type)
                .filter(KubeObject.Condition::holds)
                .map(condition -> WorkloadState.of(phase, condition.reason(), condition.message())
                        .between(Optional.empty(), condition.since()));
    }

    private static WorkloadState withOwnTimes(WorkloadState state, KubeObject workload) {
        return state.between(time(workload, "/status/startTime"), time(workload, "/status/completionTime"));
    }

    static Optional<Instant> time(KubeObject workload, String pointer) {
        return Json.time(workload.at(pointer));
    }
}
