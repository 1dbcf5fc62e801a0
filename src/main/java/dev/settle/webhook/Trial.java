package dev.settle.webhook;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Spelling;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.event.Samples;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.http.Post;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.http.Sender;
import dev.settle.webhook.spec.Endpoint;
import dev.settle.webhook.spec.Resolver;
import dev.settle.webhook.spec.Settings;
import dev.settle.webhook.spec.SpecCheck;
import dev.settle.webhook.spec.Unusable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A Webhook's request for a sample event. It goes past the outbox, so it is not recorded and not retried.
 *
 * @param secrets the values from Secrets that the request may hold
 */
public record Trial(
        KubeObject webhook, String type, Post request, boolean signed, List<String> warnings, List<String> secrets) {
    /**
     * @param wanted one of the Webhook's events; empty for its first
     * @param masked reads no Secret: the request is then only for show
     * @throws BadInputException if the Webhook could not send the event
     */
    public static Trial of(
            KubeObject webhook, Function<Ref, Optional<KubeObject>> lookup, Optional<String> wanted, boolean masked) {
        try {
            Unusable.ifAny(SpecCheck.of(webhook));
            Settings settings = new Resolver(webhook, lookup).settings(masked);
            Endpoint endpoint = new Endpoint(settings, AddressGuard.LOCAL);
            String type = wanted.orElse(endpoint.events().get(0));
            if (!endpoint.events().contains(type)) {
                throw new BadInputException(webhook + " does not send " + Spelling.quote(type) + "; it sends "
                        + String.join(", ", endpoint.events()));
            }
            Instant now = Instant.now();
            Event event = Samples.of(type, webhook.namespace(), now);
            Post request = endpoint.request(Names.digest(webhook.name(), event.json()), event, now);
            return new Trial(
                    webhook,
                    type,
                    request,
                    settings.spec().signingSecret() != null,
                    endpoint.rehearse(),
                    settings.secrets());
        } catch (Unusable e) {
            throw new BadInputException(webhook + ": " + e.getMessage(), e);
        }
    }

    /** A receiver may quote the request in its refusal, so Secrets' values are taken out of that. */
    public Reply send() {
        Reply reply = Sender.send(request, AddressGuard.LOCAL);
        String text = secrets.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(reply.text(), (so, secret) -> so.replace(secret, "[secret]"));
        return new Reply(reply.verdict(), reply.detail(), reply.retryAfter(), text);
    }

    @Override
    public String toString() {
        return type + " for " + webhook;
    }
}
