package dev.settle.webhook;

import dev.settle.reconcile.Effect;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.spec.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * The next attempt at a delivery. It is the same attempt whatever the endpoint, so a Webhook that is edited while a
 * request is under way does not start a second beside it.
 */
record Send(Delivery delivery, Endpoint endpoint) implements Effect<Reply> {
    @Override
    public String describe() {
        return "send " + delivery.describe();
    }

    @Override
    public Reply run() {
        Event event = delivery.event();
        return event.type().isEmpty()
                ? Reply.of(Reply.Verdict.REJECTED, delivery.stored() + " holds no event")
                : endpoint.send(delivery.id(), event);
    }

    private String key() {
        return delivery.stored().uid() + "/" + delivery.id() + "/" + delivery.progress().attempts();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Send send && key().equals(send.key());
    }

    @Override
    public int hashCode() {
        return key().hashCode();
    }
}
