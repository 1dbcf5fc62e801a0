package dev.settle.serve.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.JobState;
import dev.settle.job.PodTrouble;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Watches the controller's Deployment until its replicas are ready, or one of them shows why it never will be.
 *
 * @param start when the Deployment was applied
 */
public record Rollout(Instant start) {
    /** The reason of the outcome on a bare API server, where waiting would never end. */
    public static final String NO_DEPLOYMENTS = "NoDeploymentController";

    private static final Duration NOTICED_WITHIN = Duration.ofSeconds(5);
    private static final Duration STEADY_AFTER = Duration.ofSeconds(45);
    private static final int CRASHES = 2;

    /** For an uninstall. */
    public static Step stopped(View view) {
        return view.list(pods(view.systemNamespace())).isEmpty()
                ? Step.settled("Stopped", "the controller has stopped")
                : Step.working("Stopping", "waiting for the controller's pods to stop");
    }

    private static Source pods(String namespace) {
        return Source.of(Kind.POD)
                .in(namespace)
                .labelled(Selector.of(Map.of(ControllerDeployment.POD_LABEL, Installation.NAME)));
    }

    public Step ready(View view) {
        Optional<KubeObject> found =
                view.get(Source.of(Installation.DEPLOYMENT).in(view.systemNamespace()), Installation.NAME);
        if (found.isEmpty()) {
            return Step.failed("Deleted", "the Deployment was deleted");
        }
        KubeObject deployment = found.get();
        JsonNode status = deployment.at("/status");
        if (!status.has("observedGeneration")
                && view.hasPassed(start.plus(NOTICED_WITHIN))
                && !hasControllerManager(view)) {
            return Step.settled(
                    NO_DEPLOYMENTS, "nothing in this cluster runs Deployments, so the controller is not running");
        }
        int wanted = deployment.at("/spec/replicas").asInt();
        boolean current = status.path("observedGeneration").asLong() >= deployment.generation();
        if (current
                && List.of("replicas", "updatedReplicas", "availableReplicas").stream()
                        .allMatch(count -> status.path(count).asInt() == wanted)) {
            return view.list(pods(view.systemNamespace())).stream().anyMatch(pod -> hasJustExited(pod, view))
                    ? Step.working("Restarted", "waiting to see whether a replica that has exited stays up")
                    : Step.settled("Available", wanted + " replicas are ready");
        }
        return deployment
                .condition("ReplicaFailure")
                .filter(failure -> current && failure.holds())
                .map(failure -> Step.failed(failure.reason(), failure.message()))
                .or(() -> trouble(deployment, view))
                .orElseGet(() -> Step.working("RollingOut", "waiting for " + wanted + " replicas to be ready"));
    }

    /** If every leader crashes, both replicas are ready standbys until the dead one's Lease runs out. */
    private static boolean hasJustExited(KubeObject pod, View view) {
        return Json.time(pod.at("/status/containerStatuses/0/lastState/terminated/finishedAt"))
                .filter(exit -> !view.hasPassed(exit.plus(STEADY_AFTER)))
                .isPresent();
    }

    private static boolean hasControllerManager(View view) {
        Source leases = Source.of(Kind.LEASE).in("kube-system");
        return !view.canSee(leases)
                || view.get(leases, "kube-controller-manager").isPresent();
    }

    /** Pods of an earlier install do not count: this may be the one that mends them. */
    private static Optional<Step> trouble(KubeObject deployment, View view) {
        String wanted = deployment
                .at("/spec/template/metadata/annotations")
                .path(ControllerDeployment.POD_DIGEST)
                .asText();
        return view.list(pods(view.systemNamespace())).stream()
                .filter(pod -> !pod.terminating() && !pod.text("/status/phase").equals("Failed"))
                .filter(pod -> pod.annotation(ControllerDeployment.POD_DIGEST).equals(Optional.of(wanted)))
                .flatMap(pod ->
                        troubleOf(pod, view)
                                .map(why -> Step.failed("PodFailed", "pod " + pod.name() + ": " + why))
                                .stream())
                .findFirst();
    }

    private static Optional<String> troubleOf(KubeObject pod, View view) {
        JsonNode container = pod.at("/status/containerStatuses/0");
        int restarts = container.path("restartCount").asInt();
        if (restarts > 0 || container.at("/state/terminated").isObject()) {
            JsonNode end = container.at("/lastState/terminated");
            return Optional.of("keeps exiting: "
                            + end.path("message")
                                    .asText(end.path("reason").asText())
                                    .strip())
                    .filter(why -> restarts >= CRASHES
                            && !container.at("/state/running").isObject());
        }
        return PodTrouble.of(pod, view)
                .flatMap(state ->
                        state instanceof JobState.Failed failed ? Optional.of(failed.message()) : Optional.empty());
    }
}
