package dev.settle.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.KubeObject.Condition;
import dev.settle.job.JobState.Failed;
import dev.settle.job.JobState.Waiting;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Why a pod failed or has not started. */
public final class PodTrouble {
    /** What a source of pods must keep for this class. */
    public static final Fields FIELDS = Fields.of(
            "metadata.deletionGracePeriodSeconds",
            "spec.nodeName",
            "spec.schedulerName",
            "spec.activeDeadlineSeconds",
            "spec.containers.name",
            "spec.initContainers.name",
            "spec.initContainers.restartPolicy",
            "status.phase",
            "status.reason",
            "status.message",
            "status.startTime",
            "status.nominatedNodeName",
            "status.conditions",
            "status.containerStatuses.name",
            "status.containerStatuses.state",
            "status.containerStatuses.image",
            "status.containerStatuses.imageID",
            "status.initContainerStatuses.name",
            "status.initContainerStatuses.state");

    /** The reasons for a container to wait that are no trouble. */
    public static final Set<String> STARTING = Set.of("", "ContainerCreating", "PodInitializing");

    private static final Set<String> HOPELESS = Set.of("InvalidImageName", "ErrImageNeverPull");
    /** The kubelet tries a pull again after 10 s, so one hiccup of a registry fails nothing. */
    private static final Duration START_PATIENCE = Duration.ofSeconds(20);
    /** Autoscalers answer within this, and volumes attach. */
    private static final Duration CLUSTER_PATIENCE = Duration.ofSeconds(60);

    private PodTrouble() {}

    /** Waiting or failed; empty for a pod that runs or has succeeded. */
    public static Optional<JobState> of(KubeObject pod, View view) {
        String phase = pod.text("/status/phase");
        if (phase.equals("Succeeded")) {
            return Optional.empty();
        }
        return disrupted(pod, view)
                .or(() -> exited(pod, view))
                .or(() -> phase.equals("Failed")
                        ? Optional.of(Failed.of("PodFailed", "pod " + pod.name() + " failed"))
                        : Optional.empty())
                .or(() -> stuck(pod, view))
                .or(() -> phase.equals("Running") ? Optional.empty() : Optional.of(pending(pod, view)));
    }

    /** Ended from outside. This comes before exit codes, which would only show the signal. */
    private static Optional<JobState> disrupted(KubeObject pod, View view) {
        String reason = pod.text("/status/reason");
        String main = pod.text("/spec/containers/0/name");
        if (reason.equals("DeadlineExceeded")) {
            return Optional.of(pastDeadline(pod, main, pod.at("/spec/activeDeadlineSeconds"), view));
        }
        boolean failed = pod.text("/status/phase").equals("Failed");
        if (failed && !reason.isEmpty()) {
            return Optional.of(whole(pod, main, reason, reason + ": " + pod.text("/status/message"), view));
        }
        if (!failed && !pod.terminating()) {
            return Optional.empty();
        }
        Optional<Condition> disruption = pod.condition("DisruptionTarget").filter(Condition::holds);
        if (disruption.isPresent()) {
            return Optional.of(
                    whole(pod, main, "Evicted", "evicted: " + disruption.get().message(), view));
        }
        return pod.terminating()
                ? Optional.of(whole(pod, main, "PodDeleted", "pod " + pod.name() + " was deleted", view))
                : Optional.empty();
    }

    /** Why a container that ended at this time had been told to stop, if it had. */
    static Optional<Failed> stoppedBy(KubeObject pod, Instant end) {
        Optional<Failed> evicted = pod.condition("DisruptionTarget")
                .filter(found -> found.holds()
                        && found.since().filter(since -> !end.isBefore(since)).isPresent())
                .map(found -> Failed.of("Evicted", "evicted: " + found.message()));
        return evicted.or(() -> Json.time(pod.at("/metadata/deletionTimestamp"))
                .map(due -> due.minusSeconds(
                        pod.at("/metadata/deletionGracePeriodSeconds").asLong()))
                .filter(asked -> !end.isBefore(asked))
                .map(asked -> Failed.of("PodDeleted", "pod " + pod.name() + " was deleted")));
    }

    static Failed pastDeadline(KubeObject pod, String container, JsonNode seconds, View view) {
        return whole(pod, container, "DeadlineExceeded", deadlineMessage(seconds), view);
    }

    static String deadlineMessage(JsonNode seconds) {
        return "ran past its deadline of " + Durations.format(Duration.ofSeconds(seconds.asLong()));
    }

    private static Failed whole(KubeObject pod, String container, String reason, String message, View view) {
        return new Failed(reason, message, "", OptionalInt.empty(), view.ask(PodLog.tail(pod, container)));
    }

    private static Optional<JobState> exited(KubeObject pod, View view) {
        for (JsonNode container : Pods.allStatuses(pod)) {
            JsonNode end = container.at("/state/terminated");
            String name = container.path("name").asText();
            int code = end.path("exitCode").asInt();
            if (code != 0 && !isSidecar(pod, name)) {
                String reason = end.path("reason").asText("Error");
                String said = end.path("message").asText().strip();
                String message = switch (reason) {
                    case "OOMKilled" -> "container " + name + " ran out of memory (OOMKilled)";
                    case "Error" -> said.isEmpty() ? "container " + name + " exited with code " + code : said;
                    default -> "container " + name + " ended with " + reason + (said.isEmpty() ? "" : ": " + said);
                };
                return Optional.of(
                        new Failed(reason, message, name, OptionalInt.of(code), view.ask(PodLog.tail(pod, name))));
            }
        }
        return Optional.empty();
    }

    /** The kubelet stops a sidecar with a signal when the work is over. */
    private static boolean isSidecar(KubeObject pod, String name) {
        return Json.items(pod.at("/spec/initContainers")).stream()
                .anyMatch(init -> init.path("name").asText().equals(name) && init.has("restartPolicy"));
    }

    private static Optional<JobState> stuck(KubeObject pod, View view) {
        Instant trying = Json.time(pod.at("/status/startTime")).orElse(pod.created());
        for (JsonNode container : Pods.allStatuses(pod)) {
            trying = Json.time(container.at("/state/terminated/finishedAt")).orElse(trying);
            String reason = container.at("/state/waiting/reason").asText();
            if (!STARTING.contains(reason)) {
                String name = container.path("name").asText();
                String message = "container " + name + " cannot start: " + reason + ": "
                        + container.at("/state/waiting/message").asText();
                return Optional.of(
                        HOPELESS.contains(reason) || view.hasPassed(trying.plus(START_PATIENCE))
                                ? new Failed(reason, message, name, OptionalInt.empty(), "")
                                : new Waiting(reason, message));
            }
        }
        return Optional.empty();
    }

    private static JobState pending(KubeObject pod, View view) {
        Optional<Condition> unscheduled = pod.condition("PodScheduled").filter(scheduled -> !scheduled.holds());
        if (unscheduled.isPresent()) {
            return unscheduled(pod, unscheduled.get(), view);
        }
        // Until the sandbox exists, a missing volume or runtime shows only in Events.
        if (!pod.is("PodReadyToStartContainers")) {
            Events events = Events.about(pod, view);
            Optional<String> cause = events.latest("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox");
            if (cause.isPresent() && events.latest("Pulling", "Pulled").isEmpty()) {
                Instant since = Json.time(pod.at("/status/startTime")).orElse(pod.created());
                String message = "pod cannot start: " + cause.get();
                return view.hasPassed(since.plus(CLUSTER_PATIENCE))
                        ? Failed.of("CannotStart", message)
                        : new Waiting("CannotStart", message);
            }
        }
        return new Waiting("Pending", "waiting for its pod to start");
    }

    private static JobState unscheduled(KubeObject pod, Condition condition, View view) {
        String message = "pod cannot be scheduled: " + condition.message();
        String scheduler = pod.text("/spec/schedulerName");
        boolean inLine = condition.reason().equals("SchedulingGated")
                || !(scheduler.isEmpty() || scheduler.equals("default-scheduler"))
                || !pod.text("/status/nominatedNodeName").isEmpty()
                || condition.message().contains("Insufficient")
                || condition.message().contains("Too many pods")
                || Events.about(pod, view)
                        .latest("TriggeredScaleUp", "Nominated")
                        .isPresent();
        return inLine || !view.hasPassed(condition.since().orElse(pod.created()).plus(CLUSTER_PATIENCE))
                ? new Waiting("Unschedulable", message)
                : Failed.of("Unschedulable", message);
    }
}
