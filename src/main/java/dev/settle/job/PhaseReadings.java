package dev.settle.job;

import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState.Phase;
import java.util.Optional;

/** How the kinds that report one word, and no conditions, say where they stand. */
final class PhaseReadings {
    private PhaseReadings() {}

    static WorkloadState paddle(KubeObject job) {
        String value = job.text("/status/phase");
        Phase phase = switch (value) {
            case "", "Starting", "Pending" -> Phase.PENDING;
            case "Running", "Restarting", "Completing", "Scaling" -> Phase.RUNNING;
            case "Completed", "Succeed" -> Phase.SUCCEEDED;
            case "Failed", "Terminated" -> Phase.FAILED;
            case "Terminating", "Aborting" -> Phase.TERMINATING;
            case "Aborted" -> Phase.TERMINATED;
            default -> Phase.UNKNOWN;
        };
        return timed(job, WorkloadState.of(phase, value, ""), "startTime", "completionTime");
    }

    static WorkloadState spark(KubeObject job) {
        String value = job.text("/status/applicationState/state");
        Phase phase = switch (value) {
            case "", "SUBMITTED", "SUSPENDING", "SUSPENDED", "RESUMING" -> Phase.PENDING;
            case "RUNNING", "SUCCEEDING", "FAILING", "INVALIDATING", "PENDING_RERUN" -> Phase.RUNNING;
            case "COMPLETED" -> Phase.SUCCEEDED;
            case "FAILED", "SUBMISSION_FAILED" -> Phase.FAILED;
            default -> Phase.UNKNOWN;
        };
        String reason = value.startsWith("SUSPEND") ? "Suspended" : value;
        WorkloadState state = WorkloadState.of(phase, reason, job.text("/status/applicationState/errorMessage"));
        return value.equals("SUBMISSION_FAILED")
                ? state.between(Optional.empty(), Readings.time(job, "/status/terminationTime"))
                : timed(job, state, "lastSubmissionAttemptTime", "terminationTime");
    }

    static WorkloadState ray(KubeObject job) {
        // In the first version the deployment stays Running after the job has ended.
        String deployment = job.kind().version().equals("v1alpha1") ? "" : job.text("/status/jobDeploymentStatus");
        String value =
                deployment.isEmpty() || deployment.equals("Complete") ? job.text("/status/jobStatus") : deployment;
        Phase phase = switch (value) {
            case "", "PENDING", "Initializing", "Waiting", "Suspending", "Suspended" -> Phase.PENDING;
            case "RUNNING", "Running", "Retrying" -> Phase.RUNNING;
            case "SUCCEEDED" -> Phase.SUCCEEDED;
            case "FAILED", "Failed", "ValidationFailed" -> Phase.FAILED;
            case "STOPPED" -> Phase.TERMINATED;
            default -> Phase.UNKNOWN;
        };
        String own = job.text("/status/reason");
        String reason = value.startsWith("Suspend") ? "Suspended" : phase.isFinal() && !own.isEmpty() ? own : value;
        return timed(job, WorkloadState.of(phase, reason, job.text("/status/message")), "startTime", "endTime");
    }

    static WorkloadState workflow(KubeObject workflow) {
        String value = workflow.text("/status/phase");
        Phase phase = switch (value) {
            case "", "Pending", "Omitted", "Skipped" -> Phase.PENDING;
            case "Running" -> Phase.RUNNING;
            case "Succeeded" -> Phase.SUCCEEDED;
            case "Failed", "Error" -> Phase.FAILED;
            default -> Phase.UNKNOWN;
        };
        return timed(
                workflow, WorkloadState.of(phase, value, workflow.text("/status/message")), "startedAt", "finishedAt");
    }

    static WorkloadState aiTraining(KubeObject job) {
        String value = job.text("/status/phase");
        Phase phase = switch (value) {
            case "", "Pending", "Creating" -> Phase.PENDING;
            case "Running", "Restarting", "Scaling", "Terminating" -> Phase.RUNNING;
            case "Succeed" -> Phase.SUCCEEDED;
            case "Failed", "NodeFail", "Preempted", "Timeout" -> Phase.FAILED;
            default -> Phase.UNKNOWN;
        };
        return timed(job, WorkloadState.of(phase, value, ""), "startRunningTime", "endTime");
    }

    private static WorkloadState timed(KubeObject job, WorkloadState state, String start, String end) {
        return state.phase() == Phase.PENDING
                ? Readings.suspended(job).orElse(state)
                : state.between(Readings.time(job, "/status/" + start), Readings.time(job, "/status/" + end));
    }
}
