package dev.settle.job;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.View;
import java.util.Optional;
import java.util.OptionalInt;

/** How a Job of one pod stands. */
public sealed interface JobState {
    /** The Job's first container decides, so a sidecar that lives on cannot hold up the verdict. */
    static JobState of(KubeObject job, View view) {
        return new JobReading(job, view).state();
    }

    /** For a user's program, which may exit with 0 when it is told to stop. That is no success. */
    static JobState ofUsersProgram(KubeObject job, View view) {
        return new JobReading(job, view).undisturbedState();
    }

    /** False while a sidecar lives on, or a pod could still start. */
    static boolean hasStopped(KubeObject job, View view) {
        return job.is("Complete")
                || job.is("Failed")
                || pod(job, view).filter(Pods::runsNothing).isPresent();
    }

    /** The Job's newest pod. */
    static Optional<KubeObject> pod(KubeObject job, View view) {
        return new JobReading(job, view).pod();
    }

    /**
     * The termination message of the Job's first container. Empty while the pod has not been seen to end, which can
     * be a moment after the Job has, and for good if the pod was deleted.
     */
    static Optional<String> report(KubeObject job, View view) {
        return new JobReading(job, view).report();
    }

    /** Not started yet, for a reason that may pass: a queue, an autoscaler, an image being pulled. */
    record Waiting(String reason, String message) implements JobState {}

    record Running() implements JobState {}

    record Succeeded() implements JobState {}

    /**
     * Over, or never going to start. Unless the Job has its {@code Failed} condition its pod may still be there, and
     * could start later: delete the Job once the failure is recorded.
     *
     * @param reason {@code Error} for a program that exited by itself; else such as {@code OOMKilled},
     *     {@code Evicted}, {@code DeadlineExceeded}, {@code ImagePullBackOff}, {@code Unschedulable}
     * @param container the one that failed; empty if the pod failed as a whole
     * @param log its last lines; may be empty
     */
    record Failed(String reason, String message, String container, OptionalInt exitCode, String log)
            implements JobState {
        public static Failed of(String reason, String message) {
            return new Failed(reason, message, "", OptionalInt.empty(), "");
        }

        /** The message, and the last log lines if they add something. */
        public String explain() {
            return log.isEmpty() || message.contains(log) ? message : message + "\nlast log lines:\n" + log;
        }
    }
}
