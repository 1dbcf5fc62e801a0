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
record Send(Delivery delivery, Endpoint endpoint, String revision) implements Effect<Send.Sent> {
    /** @param revision of the Webhook when the request was made */
    record Sent(Reply reply, String revision) {}

    @Override
    public String describe() {
        return "send " + delivery.describe();
    }

    @Override
    public Sent run() {
        Event event = delivery.event();
        Reply reply = event.type().isEmpty()
                ? Reply.of(Reply.Verdict.REJECTED, delivery.stored() + " holds no event")
                : endpoint.send(delivery.id(), event);
        return new Sent(reply, revision);
    }

    private String key() {
        return delivery.stored().uid() + "/" + delivery.id() + "/"
                + delivery.progress().attempts();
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
