package dev.settle.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.KubeObject.Condition;
import dev.settle.job.JobState.Failed;
import dev.settle.job.JobState.Running;
import dev.settle.job.JobState.Succeeded;
import dev.settle.job.JobState.Waiting;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;

/** Puts a Job, its pod and their Events together. */
record JobReading(KubeObject job, View view) {
    /** Jobs and pods come through different watches, so a pod's end can arrive after its Job's. */
    private static final Duration POD_LAG = Duration.ofSeconds(3);

    JobState state() {
        if (job.is("Complete")) {
            return new Succeeded();
        }
        Optional<KubeObject> pod = pod();
        if (pod.flatMap(this::mainEnd)
                        .filter(end -> end.path("exitCode").asInt(-1) == 0)
                        .isPresent()
                && !pod.get().text("/status/phase").equals("Failed")) {
            return new Succeeded();
        }
        Optional<Condition> failure = failure();
        if (isPastDeadline()) {
            return pastDeadline(pod);
        }
        Optional<JobState> trouble = pod.flatMap(found -> PodTrouble.of(found, view));
        if (failure.isPresent()) {
            return trouble.filter(Failed.class::isInstance).orElseGet(() -> unexplained(failure.get()));
        } else if (pod.isEmpty()) {
            return withoutPod();
        }
        return trouble.orElseGet(Running::new);
    }

    JobState undisturbedState() {
        JobState state = state();
        Optional<KubeObject> ended = pod().filter(any -> state instanceof Succeeded || state instanceof Failed);
        if (ended.filter(this::endedLate).isPresent()) {
            return pastDeadline(ended);
        }
        Optional<Failed> stopped = ended.filter(any -> state instanceof Succeeded)
                .flatMap(pod -> Pods.endTime(pod, main()).flatMap(end -> PodTrouble.stoppedBy(pod, end)));
        if (stopped.isEmpty()) {
            return state;
        }
        return isPastDeadline() ? pastDeadline(pod()) : stopped.get();
    }

    /** The kubelet can report the container's end, with any exit code, before it says that the deadline caused it. */
    private boolean endedLate(KubeObject pod) {
        long limit = job.at("/spec/template/spec/activeDeadlineSeconds").asLong();
        return limit > 0
                && Json.time(pod.at("/status/startTime"))
                        .flatMap(start ->
                                Pods.endTime(pod, main()).filter(end -> !end.isBefore(start.plusSeconds(limit))))
                        .isPresent();
    }

    private Optional<Condition> failure() {
        return job.condition("Failed").or(() -> job.condition("FailureTarget")).filter(Condition::holds);
    }

    private boolean isPastDeadline() {
        return failure()
                .filter(found -> found.reason().equals("DeadlineExceeded"))
                .isPresent();
    }

    Optional<KubeObject> pod() {
        return view.ownedBy(Jobs.podsIn(job.namespace()), job).stream().max(Comparator.comparing(KubeObject::created));
    }

    Optional<String> report() {
        return pod().flatMap(this::mainEnd).map(end -> end.path("message").asText());
    }

    private String main() {
        return job.text("/spec/template/spec/containers/0/name");
    }

    private Optional<JsonNode> mainEnd(KubeObject pod) {
        return Pods.end(pod, main());
    }

    private Failed pastDeadline(Optional<KubeObject> pod) {
        JsonNode own = job.at("/spec/template/spec/activeDeadlineSeconds");
        JsonNode seconds = own.isMissingNode() ? job.at("/spec/activeDeadlineSeconds") : own;
        if (pod.isPresent() && PodTrouble.of(pod.get(), view).orElse(null) instanceof Waiting waiting) {
            return Failed.of(
                    "DeadlineExceeded",
                    PodTrouble.deadlineMessage(seconds) + "; it never started: " + waiting.message());
        }
        return pod.map(found -> PodTrouble.pastDeadline(found, main(), seconds, view))
                .orElseGet(() -> Failed.of("DeadlineExceeded", PodTrouble.deadlineMessage(seconds)));
    }

    private JobState unexplained(Condition failure) {
        if (failure.since().filter(time -> !view.hasPassed(time.plus(POD_LAG))).isPresent()) {
            return new Running();
        }
        String reason = failure.reason().isEmpty() ? "JobFailed" : failure.reason();
        String said = failure.message().isEmpty() ? reason : failure.message();
        return Failed.of(reason, "Job " + job.name() + " failed (" + said + "), and no pod is left to say why");
    }

    private JobState withoutPod() {
        if (job.at("/spec/suspend").asBoolean()) {
            return new Waiting("Suspended", "waiting to be admitted by its queue");
        }
        Optional<String> refused = Events.about(job, view).latest("FailedCreate");
        if (refused.isEmpty()) {
            return new Waiting("Pending", "waiting for its pod");
        }
        // A quota that other pods use up frees itself; a policy or a missing service account does not.
        return refused.get().contains("exceeded quota")
                ? new Waiting("QuotaExceeded", refused.get())
                : Failed.of("FailedCreate", refused.get());
    }
}
