package dev.settle.webhook;

import dev.settle.cluster.Doc;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.outbox.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A summary of a Webhook's outbox. Nothing is decided from it. */
public record WebhookStatus(
        @Doc("Events that are yet to be delivered.") int waiting,
        @Doc("Events that the receiver took.") long delivered,

        @Doc("Events that the receiver rejected or that did not render. They can be replayed.")
        long failed,

        @Doc("Events that were lost because too many waited.")
        long dropped,

        @Doc("When the receiver last took an event.") @Nullable
        Instant lastDelivery,

        @Doc("Why the latest attempt failed, if it did.") @Nullable
        String lastError) {

    static WebhookStatus of(Outbox outbox) {
        List<Delivery> tried = Stream.concat(
                        outbox.finished().stream(), outbox.waiting().stream().limit(1))
                .filter(delivery -> delivery.lastAttempt().isPresent())
                .toList();
        Optional<Delivery> delivered =
                tried.stream().filter(WebhookStatus::isDelivered).reduce((earlier, later) -> later);
        Optional<Delivery> failed =
                tried.stream().reduce((earlier, later) -> later).filter(latest -> !isDelivered(latest));
        return new WebhookStatus(
                outbox.waiting().size(),
                outbox.delivered(),
                outbox.failed(),
                outbox.dropped(),
                delivered
                        .flatMap(Delivery::lastAttempt)
                        .map(Progress.Attempt::time)
                        .orElse(null),
                failed.flatMap(Delivery::lastAttempt)
                        .map(Progress.Attempt::result)
                        .orElse(null));
    }

    private static boolean isDelivered(Delivery delivery) {
        return delivery.state() == Progress.State.Delivered;
    }
}
