package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Transition.Phase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one place where an outcome becomes conditions, and back. {@code Ready} is always there. {@code Reconciling},
 * {@code Blocked} and {@code Stalled} are there only while true, as kstatus expects, and never two of them.
 */
public final class Status {
    private static final List<String> ENGINE_FIELDS = List.of("conditions", "observedGeneration", "settle");
    private static final int MESSAGE_LIMIT = 8000;

    private Status() {}

    /** The stored outcome, if it was decided for the spec and the requests that the object has now. */
    public static Optional<Outcome> current(KubeObject object) {
        boolean current = object.at("/status/observedGeneration").asLong(-1) == object.generation()
                && object.text("/status/settle/requests").equals(Requests.digest(object));
        return current ? last(object) : Optional.empty();
    }

    /** The stored outcome, however old. */
    public static Optional<Outcome> last(KubeObject object) {
        return object.condition("Ready").map(ready -> {
            if (ready.holds() && !isStarted(object)) {
                return new Outcome.Settled(ready.reason(), ready.message());
            } else if (object.is("Stalled")) {
                return new Outcome.Failed(ready.reason(), ready.message());
            }
            return object.is("Blocked")
                    ? new Outcome.Blocked(ready.reason(), ready.message())
                    : new Outcome.Working(ready.reason(), ready.message());
        });
    }

    public static Step.Progress progress(KubeObject object) {
        return new Step.Progress(
                object.at("/status/settle/done").asInt(),
                object.at("/status/settle/total").asInt());
    }

    public static boolean isOver(Outcome outcome) {
        return outcome instanceof Outcome.Settled || outcome instanceof Outcome.Failed;
    }

    /** The stored status with the feature's fields replaced. */
    static ObjectNode withState(KubeObject object, @Nullable Object state) {
        JsonNode stored = object.at("/status");
        ObjectNode status = Json.object();
        if ((state == null ? stored : Json.tree(state)) instanceof ObjectNode own) {
            status.setAll(own);
        }
        ENGINE_FIELDS.stream().filter(stored::has).forEach(field -> status.set(field, stored.get(field)));
        return status;
    }

    static ObjectNode withOutcome(
            Definition definition,
            KubeObject object,
            @Nullable Object state,
            Outcome outcome,
            Step.Progress progress,
            Instant now) {
        boolean settled = outcome instanceof Outcome.Settled;
        boolean ready = settled || (outcome instanceof Outcome.Working && definition.is(Trait.BACKGROUND));
        ArrayNode conditions = Json.array(List.of(condition(object, "Ready", ready, outcome, now)));
        if (!ready) {
            String type = outcome instanceof Outcome.Failed
                    ? "Stalled"
                    : outcome instanceof Outcome.Blocked ? "Blocked" : "Reconciling";
            conditions.add(condition(object, type, true, outcome, now));
        }
        if (definition.is(Trait.RUNS_ONCE) && isOver(outcome)) {
            conditions.add(condition(object, settled ? "Complete" : "Failed", true, outcome, now));
        }
        String requests = Requests.digest(object);
        boolean started = outcome instanceof Outcome.Working || (isStarted(object) && !isOver(outcome));
        ObjectNode status = withState(object, state).put("observedGeneration", object.generation());
        return status.setAll(Json.object(
                "conditions", conditions,
                "settle", Json.object(
                        "requests", requests.isEmpty() ? null : requests,
                        "done", progress.total() == 0 ? null : progress.done(),
                        "total", progress.total() == 0 ? null : progress.total(),
                        "started", started ? true : null,
                        "transitions",
                                transitions(object) + (phase(object, outcome).isPresent() ? 1 : 0))));
    }

    /** What storing this outcome would begin or end. Pausing and going on is neither. */
    static Optional<Phase> phase(KubeObject object, Outcome outcome) {
        if (outcome instanceof Outcome.Working && !isStarted(object)) {
            return Optional.of(Phase.STARTED);
        } else if (isOver(outcome) && (isStarted(object) || !isLike(last(object), outcome))) {
            return Optional.of(outcome instanceof Outcome.Settled ? Phase.SUCCEEDED : Phase.FAILED);
        }
        return Optional.empty();
    }

    static boolean isLike(Optional<Outcome> stored, Outcome outcome) {
        return stored.filter(found -> found.getClass() == outcome.getClass()).isPresent();
    }

    static int transitions(KubeObject object) {
        return object.at("/status/settle/transitions").asInt();
    }

    private static boolean isStarted(KubeObject object) {
        return object.at("/status/settle/started").asBoolean();
    }

    private static ObjectNode condition(KubeObject object, String type, boolean holds, Outcome outcome, Instant now) {
        Instant since = object.condition(type)
                .filter(old -> old.holds() == holds)
                .flatMap(KubeObject.Condition::since)
                .orElse(now);
        return Json.object(
                        "type", type,
                        "status", holds ? "True" : "False",
                        "reason", outcome.reason(),
                        "message", cut(outcome.message(), MESSAGE_LIMIT),
                        "lastTransitionTime",
                                since.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("observedGeneration", object.generation());
    }

    static String cut(String text, int limit) {
        return text.codePointCount(0, text.length()) <= limit
                ? text
                : text.substring(0, text.offsetByCodePoints(0, limit - 3)) + "...";
    }
}
