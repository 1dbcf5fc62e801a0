package dev.settle.webhook;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Subscriber;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.View;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.event.EventTypes;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.spec.Kinds;
import dev.settle.webhook.spec.Resolver;
import dev.settle.webhook.spec.Unusable;
import dev.settle.webhook.spec.WebhookSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts transitions in the outboxes of the Webhooks that ask for them. A Webhook hears of its own namespace; one in
 * the system namespace hears of every namespace, and of cluster-scoped objects.
 */
final class Recorder implements Subscriber {
    private record Subscription(KubeObject webhook, WebhookSpec spec, Selector selector) {}

    @Override
    public Kind kind() {
        return Kinds.WEBHOOK;
    }

    @Override
    public List<Change> record(List<Transition> transitions, View view) {
        return Stream.concat(
                        transitions.stream()
                                .map(transition -> transition.object().namespace()),
                        Stream.of(view.systemNamespace()))
                .filter(namespace -> !namespace.isEmpty())
                .distinct()
                .map(Source.of(Kinds.WEBHOOK)::in)
                .filter(view::canSee)
                .flatMap(source -> view.list(source).stream())
                .flatMap(webhook -> subscription(webhook, view).stream())
                .map(subscription -> changes(subscription, transitions, view))
                .filter(changes -> !changes.isEmpty())
                .<Change>map(Change.InOrder::new)
                .toList();
    }

    /** Empty where it cannot be told what the Webhook wants. Its own status says why. */
    private static Optional<Subscription> subscription(KubeObject webhook, View view) {
        // Only settle's CRD gives an object an observedGeneration. Under another, Testkube does the sending.
        if (webhook.terminating() || webhook.at("/status/observedGeneration").isMissingNode()) {
            return Optional.empty();
        }
        try {
            WebhookSpec spec = new Resolver(webhook, Lookups.in(view)).merged();
            return spec.disabled()
                    ? Optional.empty()
                    : Optional.of(new Subscription(webhook, spec, Selector.parse(WebhookSpec.text(spec.selector()))));
        } catch (Unusable | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static List<Change> changes(Subscription subscription, List<Transition> transitions, View view) {
        KubeObject webhook = subscription.webhook();
        List<Change> changes = new ArrayList<>();
        for (Transition transition : transitions) {
            for (String type : wanted(subscription, transition, view)) {
                String id = Outbox.id(webhook, transition.id(), type);
                if (view.canSee(Outbox.source(webhook)) && !Outbox.knows(webhook, id, view)) {
                    changes.add(Outbox.adding(webhook, id, Event.of(transition, type)));
                }
            }
        }
        return changes.isEmpty() || isFullForGood(webhook, view) ? List.of() : changes;
    }

    private static List<String> wanted(Subscription subscription, Transition transition, View view) {
        String home = subscription.webhook().namespace();
        boolean hears = home.equals(view.systemNamespace())
                || home.equals(transition.object().namespace());
        return hears && subscription.selector().matches(Event.labels(transition))
                ? EventTypes.raisedBy(transition, subscription.spec().onStateChange()).stream()
                        .filter(subscription.spec().events()::contains)
                        .toList()
                : List.of();
    }

    /** A Webhook with a faulty spec keeps its events until it is mended, but nothing drops its oldest. */
    private static boolean isFullForGood(KubeObject webhook, View view) {
        return webhook.is("Stalled") && new Outbox(webhook, view).waiting().size() >= 2 * Outbox.LIMIT;
    }
}
