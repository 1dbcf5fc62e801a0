package dev.settle.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.engine.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One of settle's objects as the user wants it, beside the one that the cluster has.
 *
 * @param retries whether the stored one failed, and applying it asks for another try
 */
record Target(Reconciler reconciler, KubeObject wanted, Optional<KubeObject> stored, Action action, boolean retries) {
    /** Tells that a file has not changed since it was applied, even if it only lost a label. */
    private static final String APPLIED = Requests.PREFIX + "applied";

    enum Action {
        CREATE,
        UPDATE,
        REPLACE,
        UNCHANGED
    }

    /** @throws BadInputException if the change would let an old run answer for a new spec */
    static Target of(KubeObject given, Optional<KubeObject> stored, Optional<String> agentImage, boolean rerun) {
        Reconciler reconciler = Features.reconcilerOf(given.kind());
        KubeObject wanted = pinned(
                given, reconciler, agentImage.or(() -> stored.flatMap(old -> old.annotation(Requests.AGENT_IMAGE))));
        wanted = wanted.withAnnotations(Map.of(APPLIED, Names.digest(wanted)));
        if (stored.isEmpty()) {
            return new Target(reconciler, wanted, stored, Action.CREATE, false);
        }
        KubeObject old = stored.get();
        boolean once = reconciler.definition().is(Trait.RUNS_ONCE);
        if (old.terminating() || (rerun && once)) {
            return new Target(reconciler, wanted, stored, Action.REPLACE, false);
        }
        boolean sameSpec = Json.same(old.at("/spec"), wanted.at("/spec"));
        // A run may have been paused in its spec; any other kind's spec is the manifest's alone.
        boolean unchanged = contains(old.json(), wanted.json()) && (once || sameSpec);
        // The CRD gives every object one status field. More means that some controller has begun.
        boolean begun = old.at("/status").size() > 1;
        if (once && !unchanged && !sameSpec && begun && !reconciler.canAbsorb(old, wanted)) {
            String state = Status.last(old).filter(Status::isOver).isPresent() ? "has finished" : "has started";
            throw new BadInputException(given + " " + state
                    + " with another spec; pass --rerun to replace it and run this one, or give it a new name");
        }
        // Another controller's results were for the old spec, so they must not be adopted for the new one.
        boolean inheritedAndChanged = reconciler.definition().is(Trait.RETRIED_BY_APPLY)
                && Status.last(old).isEmpty()
                && !contains(old.at("/spec"), wanted.at("/spec"));
        return new Target(
                reconciler,
                wanted,
                stored,
                unchanged ? Action.UNCHANGED : Action.UPDATE,
                isRetriedByApply(old) || inheritedAndChanged);
    }

    static boolean isRetriedByApply(KubeObject stored) {
        return Features.reconcilerOf(stored.kind()).definition().is(Trait.RETRIED_BY_APPLY)
                && Status.last(stored).filter(Outcome.Failed.class::isInstance).isPresent();
    }

    /** Whoever carries the work on must use the same image. */
    private static KubeObject pinned(KubeObject given, Reconciler reconciler, Optional<String> image) {
        return image.filter(any -> reconciler.definition().is(Trait.ANNOUNCED)
                        && given.annotation(Requests.AGENT_IMAGE).isEmpty())
                .map(name -> given.withAnnotations(Map.of(Requests.AGENT_IMAGE, name)))
                .orElse(given);
    }

    /** Whether every field of the part is in the whole, with the same value. */
    static boolean contains(JsonNode whole, JsonNode part) {
        if (part.isObject()) {
            return part.properties().stream().allMatch(field -> contains(whole.path(field.getKey()), field.getValue()));
        }
        return Json.same(whole, part)
                || (whole.isMissingNode() && (part.isNull() || (part.isArray() && part.isEmpty())));
    }

    /** Whether an update would change nothing but settle's own annotations. */
    boolean isBookkeeping() {
        Map<String, String> annotations = new HashMap<>(wanted.annotations());
        annotations.keySet().removeAll(List.of(APPLIED, Requests.AGENT_IMAGE));
        return action == Action.UPDATE
                && Json.same(stored.orElseThrow().at("/spec"), wanted.at("/spec"))
                && contains(
                        stored.orElseThrow().json(),
                        wanted.withMetadata("annotations", annotations).json());
    }

    /** Server-side apply would keep the fields that kubectl or another tool wrote, and so run a spec that nobody gave. */
    boolean replacesSpec() {
        return action == Action.UPDATE
                && !reconciler.definition().is(Trait.RUNS_ONCE)
                && !Json.same(stored.orElseThrow().at("/spec"), wanted.at("/spec"))
                && wanted.json().has("spec");
    }

    boolean writes() {
        return action != Action.UNCHANGED || retries;
    }

    /** The same for two runs that find the same failure, so that they ask for one retry between them. */
    Map<String, String> retryRequest() {
        return retries ? Map.of(Requests.RETRY, stored.orElseThrow().resourceVersion()) : Map.of();
    }

    /** What the reconciler would be given. */
    KubeObject foreseen(Instant now) {
        return switch (action) {
            case CREATE, REPLACE ->
                wanted.withMetadata("uid", "planned")
                        .withMetadata("generation", 1)
                        .withMetadata("creationTimestamp", now);
            case UNCHANGED -> stored.orElseThrow().withAnnotations(retryRequest());
            case UPDATE ->
                stored.orElseThrow()
                        .with("spec", wanted.at("/spec"))
                        .withLabels(wanted.labels())
                        .withAnnotations(wanted.annotations())
                        .withAnnotations(retryRequest());
        };
    }
}
