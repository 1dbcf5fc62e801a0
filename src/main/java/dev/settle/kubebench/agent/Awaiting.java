package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState;
import dev.settle.job.Workloads;
import dev.settle.kubebench.model.FieldCondition;
import dev.settle.kubebench.model.PodTemplates;
import dev.settle.kubebench.model.Task.AutoWatch;
import dev.settle.kubebench.model.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How one document of a manifest is waited for. */
public enum Awaiting {
    /** It only supports the others, as a ConfigMap or a Service does. */
    NOT,
    /** By what its kind is known to mean. */
    BUILT_IN,
    /** By the user's conditions. */
    CUSTOM;

    static final String DELETED = "it was deleted";

    private static final Set<String> SERVERS = Set.of("Deployment", "StatefulSet", "DaemonSet");
    private static final Set<String> SUPPORTING_GROUPS =
            Set.of("", "rbac.authorization.k8s.io", "networking.k8s.io", "policy", "scheduling.k8s.io");

    /** How an object stands, and in what words. */
    record Standing(Verdict verdict, String message) {
        static final Standing SUCCEEDED = new Standing(Verdict.Succeeded, "");

        static Standing failed(String message) {
            return new Standing(Verdict.Failed, message);
        }

        static Standing waiting(String message) {
            return new Standing(Verdict.Running, message);
        }
    }

    /**
     * One for each document. The user's conditions go to the kinds that have no rule; if there are none, to those
     * that have one; failing that, to everything.
     *
     * @throws BadInputException if a workload, or the whole manifest, would pass without being observed
     */
    public static List<Awaiting> plan(List<JsonNode> documents, AutoWatch watch) {
        Predicate<JsonNode> unknown = document -> !hasRule(document) && !SUPPORTING_GROUPS.contains(groupOf(document));
        Predicate<JsonNode> custom;
        if (watch.successCondition() == null) {
            custom = document -> watch.failureCondition() != null && hasRule(document);
        } else if (documents.stream().anyMatch(unknown)) {
            custom = unknown;
        } else {
            custom = documents.stream().anyMatch(Awaiting::hasRule) ? Awaiting::hasRule : document -> true;
        }
        List<Awaiting> plan = documents.stream()
                .map(document -> custom.test(document) ? CUSTOM : hasRule(document) ? BUILT_IN : NOT)
                .toList();
        boolean nothing = plan.stream().allMatch(NOT::equals);
        for (int i = 0; i < plan.size(); i++) {
            if (plan.get(i) == NOT
                    && (nothing || !PodTemplates.in(documents.get(i)).isEmpty())) {
                throw new BadInputException("autoWatch cannot tell when a "
                        + documents.get(i).path("kind").asText()
                        + " has succeeded; give autoWatch.successCondition, such as status.conditions.Ready=True");
            }
        }
        return plan;
    }

    private static String groupOf(JsonNode document) {
        String apiVersion = document.path("apiVersion").asText();
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    private static boolean hasRule(JsonNode document) {
        String kind = document.path("kind").asText();
        return Workloads.type(groupOf(document), kind).isPresent() || isServer(groupOf(document), kind);
    }

    /** Such a workload has no end: it has succeeded once it is ready. */
    static boolean isServer(String group, String kind) {
        return group.equals("apps") && SERVERS.contains(kind);
    }

    /** Failure is tested first, and a kind's own failure counts whatever the conditions say. */
    Standing of(KubeObject object, AutoWatch watch) {
        Standing own = builtIn(object);
        if (this != CUSTOM || own.verdict() == Verdict.Failed) {
            return own;
        }
        Optional<String> failure = Optional.ofNullable(watch.failureCondition())
                .flatMap(text -> FieldCondition.parse(text).anyHolds(object.json()));
        String success = watch.successCondition();
        if (failure.isPresent()) {
            return Standing.failed("its failureCondition holds: " + failure.get());
        } else if (success == null) {
            return own;
        } else if (FieldCondition.parse(success).allHold(object.json())) {
            return Standing.SUCCEEDED;
        }
        boolean over =
                own.verdict() == Verdict.Succeeded && Workloads.state(object).isPresent();
        return over
                ? Standing.failed("it ended, and " + success + " does not hold")
                : Standing.waiting("waiting for " + success);
    }

    private static Standing builtIn(KubeObject object) {
        Optional<WorkloadState> state = Workloads.state(object);
        if (state.isPresent()) {
            String said = Stream.of(state.get().reason(), state.get().message())
                    .filter(text -> !text.isEmpty())
                    .collect(Collectors.joining(": "));
            return switch (state.get().phase()) {
                case SUCCEEDED -> Standing.SUCCEEDED;
                case FAILED -> Standing.failed(said);
                case TERMINATED, TERMINATING ->
                    Standing.failed(object.terminating() ? DELETED : "it was stopped " + said);
                case PENDING -> Standing.waiting(("pending " + said).strip());
                case RUNNING, UNKNOWN -> Standing.waiting("running");
            };
        } else if (object.terminating()) {
            return Standing.failed(DELETED);
        }
        return isServer(object.kind().group(), object.kind().name()) ? server(object) : Standing.waiting("");
    }

    private static Standing server(KubeObject server) {
        Optional<KubeObject.Condition> trouble = server.condition("ReplicaFailure")
                .filter(KubeObject.Condition::holds)
                .or(() -> server.condition("Progressing")
                        .filter(progress -> progress.reason().equals("ProgressDeadlineExceeded")));
        if (trouble.isPresent()) {
            return Standing.failed(trouble.get().reason() + ": " + trouble.get().message());
        }
        boolean everyNode = server.kind().name().equals("DaemonSet");
        int wanted = everyNode
                ? Math.max(1, server.at("/status/desiredNumberScheduled").asInt())
                : server.at("/spec/replicas").asInt(1);
        int ready = server.at(everyNode ? "/status/numberAvailable" : "/status/availableReplicas")
                .asInt();
        // A new one has no status yet, and none of none would look complete.
        boolean observed = server.at("/status/observedGeneration").asLong(-1) >= server.generation();
        return observed && ready >= wanted
                ? Standing.SUCCEEDED
                : Standing.waiting(ready + " of " + wanted + " pods are available");
    }
}
