package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Step.Notice;
import dev.settle.reconcile.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Stores one object's status: subscribers hear first, Events follow. */
final class StatusWriter {
    private static final Duration SUMMARY_INTERVAL = Duration.ofSeconds(2);

    private final Engine engine;
    private final String feature;
    private final Definition definition;
    private final BooleanSupplier mayWrite;
    private final EventLog events;
    private Instant lastWrite = Instant.EPOCH;
    private @Nullable Altered altered;

    /** A status that the server stored in another form, such as without its nulls. */
    private record Altered(JsonNode sent, JsonNode stored) {}

    StatusWriter(Engine engine, String feature, Definition definition, BooleanSupplier mayWrite) {
        this.engine = engine;
        this.feature = feature;
        this.definition = definition;
        this.mayWrite = mayWrite;
        this.events = new EventLog(engine);
    }

    ObjectNode compose(KubeObject object, @Nullable Object state, Outcome outcome, Step.Progress progress) {
        return Status.withOutcome(definition, object, state, outcome, progress, engine.api.now());
    }

    boolean differs(KubeObject object, JsonNode status) {
        JsonNode stored = object.at("/status");
        return !Json.same(stored, status)
                && !(altered != null && Json.same(altered.sent(), status) && Json.same(altered.stored(), stored));
    }

    Instant nextSummaryAt() {
        return lastWrite.plus(SUMMARY_INTERVAL);
    }

    /**
     * @param told the status that subscribers are shown
     * @param outcome the one in the status, if that was composed from one
     */
    void store(
            KubeObject object,
            ObjectNode status,
            ObjectNode told,
            Optional<Outcome> outcome,
            List<Notice> notices,
            PassView view) {
        if (!differs(object, status)) {
            return;
        }
        Optional<Transition.Phase> phase = outcome.flatMap(found -> Status.phase(object, found));
        // Clearing away a run is not a second run.
        boolean tidying = object.terminating()
                && definition.is(Definition.Trait.RUNS_ONCE)
                && phase.equals(Optional.of(Transition.Phase.STARTED));
        if (phase.isPresent() && definition.is(Definition.Trait.ANNOUNCED) && !tidying) {
            String id = object.uid() + "-" + (Status.transitions(object) + 1) + "-" + phase.get();
            engine.announcer.tell(
                    List.of(new Transition(
                            id,
                            feature,
                            phase.get(),
                            object.with("status", told),
                            outcome.get().reason(),
                            outcome.get().message(),
                            view.now())),
                    view,
                    mayWrite);
        }
        Optional<KubeObject> stored = write(object, status);
        List<Notice> all = new ArrayList<>(notices);
        outcome.filter(found -> isNews(object, found, phase.isPresent())
                        && notices.stream().noneMatch(own -> own.reason().equals(found.reason())))
                .ifPresent(news -> all.add(new Notice(news instanceof Outcome.Failed, news.reason(), news.message())));
        stored.ifPresent(now -> events.send(now, all));
    }

    /** A part's owner speaks for it, except when it fails. */
    private boolean isNews(KubeObject object, Outcome outcome, boolean beginsOrEnds) {
        if (definition.is(Definition.Trait.PART) && !(outcome instanceof Outcome.Failed)) {
            return false;
        }
        return beginsOrEnds
                || (outcome instanceof Outcome.Blocked && !Status.last(object).equals(Optional.of(outcome)));
    }

    void note(KubeObject object, List<Notice> notices) {
        events.send(object, notices);
    }

    /** Replaces the status, provided that it is still the one that the pass read. Other fields may have moved on. */
    Optional<KubeObject> write(KubeObject object, ObjectNode status) {
        Optional<KubeObject> latest = engine.cached(object.ref());
        for (int attempt = 0; attempt < 3 && mayWrite.getAsBoolean(); attempt++) {
            if (latest.filter(now ->
                            now.uid().equals(object.uid()) && now.at("/status").equals(object.at("/status")))
                    .isEmpty()) {
                break;
            }
            try {
                KubeObject stored = engine.api.patch(
                        object.ref(),
                        "status",
                        Json.array(List.of(
                                Json.object(
                                        "op", "replace",
                                        "path", "/metadata/resourceVersion",
                                        "value", latest.get().resourceVersion()),
                                Json.object("op", "add", "path", "/status", "value", status))));
                engine.caches.wrote(stored);
                lastWrite = engine.api.now();
                altered = Json.same(status, stored.at("/status")) ? null : new Altered(status, stored.at("/status"));
                return Optional.of(stored);
            } catch (ApiException e) {
                if (!e.isConflict() && !e.isNotFound()) {
                    throw e;
                }
                latest = engine.caches.refresh(object);
                if (e.isNotFound() && latest.isPresent()) {
                    throw new ApiException(
                            422,
                            "the CRD " + object.kind().resource()
                                    + " has no status; run: settle controller install --adopt");
                }
            }
        }
        return Optional.empty();
    }
}
