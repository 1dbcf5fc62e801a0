package dev.settle.webhook.outbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.webhook.event.Event;
import java.util.Comparator;
import java.util.Optional;

/**
 * One event for one Webhook, in a ConfigMap of its own. Recording is then a single create that conflicts with
 * nothing but a repeat of itself.
 *
 * @param position when it was last written, as the API server counts. Waiting deliveries are not written to, so this
 *     is their order whichever processes recorded them
 */
public record Delivery(KubeObject stored, Progress progress, long position) {
    static final String EVENT = "event";
    static final String PREFIX = "webhook-event-";

    /** The one that is being tried stays first, though each attempt writes to it. */
    static final Comparator<Delivery> ORDER =
            Comparator.comparing(Delivery::stage).thenComparingLong(Delivery::position);

    private static final String PROGRESS = "progress";

    static Delivery of(KubeObject stored) {
        return stored.derive(
                Delivery.class,
                same -> new Delivery(
                        same, Progress.parse(same.text("/data/" + PROGRESS)), Long.parseLong(same.resourceVersion())));
    }

    /** As it is now. Empty if it is gone, or has been replayed and so has another place in the order. */
    Optional<Delivery> again(View view) {
        return view.get(Outbox.source(stored), stored.name())
                .filter(found -> !found.terminating())
                .map(Delivery::of)
                .filter(now -> now.state() != Progress.State.Waiting || now.position == position);
    }

    /** The receiver gets this as {@code webhook-id}. */
    public String id() {
        return stored.name().substring(PREFIX.length());
    }

    public Progress.State state() {
        return progress.state();
    }

    public Optional<Progress.Attempt> lastAttempt() {
        return Optional.ofNullable(progress.last());
    }

    private int stage() {
        return switch (state()) {
            case Delivered, Failed -> 0;
            case Sending -> 1;
            case Waiting -> 2;
        };
    }

    public boolean isFinished() {
        return stage() == 0;
    }

    /** Empty of fields if someone has spoilt the ConfigMap. */
    public Event event() {
        try {
            return new Event(
                    Json.parse(stored.text("/data/" + EVENT)) instanceof ObjectNode json ? json : Json.object());
        } catch (IllegalArgumentException e) {
            return new Event(Json.object());
        }
    }

    /** As in "end-shim-failed for shim/spin". */
    public String describe() {
        record Title(String text) {}
        return stored.derive(Title.class, same -> {
                    Event event = event();
                    return new Title(event.type() + " for " + event.subject());
                })
                .text();
    }

    /** The change that stores this progress, unless another process got there first. */
    public Change becoming(Progress next) {
        return Change.patch(stored, Json.object("data", Json.object(PROGRESS, Json.text(next))));
    }

    /** Sends it again, with the same id, after those that wait now. */
    public Change.Patch replaying() {
        return Change.patch(
                stored,
                Json.object(
                        "metadata", Json.object("resourceVersion", stored.resourceVersion()),
                        "data", Json.object(PROGRESS, Json.REMOVE)));
    }
}
