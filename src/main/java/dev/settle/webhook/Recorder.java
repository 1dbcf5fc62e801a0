package dev.settle.webhook;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Query;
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
import java.util.function.Consumer;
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
        return record(transitions, view, omission -> {});
    }

    @Override
    public List<String> omissions(List<Transition> transitions, View view) {
        List<String> omissions = new ArrayList<>();
        record(transitions, view, omissions::add);
        // Someone with rights in one namespace is not expected to see the system's, so only the work's own counts.
        transitions.stream()
                .map(transition -> transition.object().namespace())
                .map(namespace -> namespace.isEmpty() ? view.systemNamespace() : namespace)
                .distinct()
                .filter(namespace -> isHidden(Source.of(Kinds.WEBHOOK).in(namespace), view))
                .forEach(namespace ->
                        omissions.add("webhook events: Webhooks may not be listed in namespace " + namespace));
        return omissions;
    }

    /** The server forbids a list before it looks whether there is such a kind. */
    private static boolean isHidden(Source webhooks, View view) {
        Kind kind = webhooks.kind();
        return !view.canSee(webhooks)
                && view.ask(new Query.Served(kind.group(), kind.version(), kind.name()))
                        .isPresent();
    }

    private static List<Change> record(List<Transition> transitions, View view, Consumer<String> omitting) {
        return Stream.concat(
                        transitions.stream()
                                .map(transition -> transition.object().namespace()),
                        Stream.of(view.systemNamespace()))
                .filter(namespace -> !namespace.isEmpty())
                .distinct()
                .map(Source.of(Kinds.WEBHOOK)::in)
                .filter(view::canSee)
                .flatMap(source -> view.list(source).stream())
                .flatMap(webhook -> subscription(webhook, view, omitting).stream())
                .map(subscription -> changes(subscription, transitions, view, omitting))
                .filter(changes -> !changes.isEmpty())
                .<Change>map(Change.InOrder::new)
                .toList();
    }

    /** Empty where it cannot be told what the Webhook wants. If that is its own fault, its status says why. */
    private static Optional<Subscription> subscription(KubeObject webhook, View view, Consumer<String> omitting) {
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
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            omitting.accept(eventsFor(webhook) + "its WebhookTemplate may not be read");
            return Optional.empty();
        }
    }

    private static List<Change> changes(
            Subscription subscription, List<Transition> transitions, View view, Consumer<String> omitting) {
        KubeObject webhook = subscription.webhook();
        List<Change> changes = new ArrayList<>();
        for (Transition transition : transitions) {
            for (String type : wanted(subscription, transition, view)) {
                String id = Outbox.id(webhook, transition.id(), type);
                if (!view.canSee(Outbox.source(webhook))) {
                    omitting.accept(eventsFor(webhook) + "ConfigMaps may not be listed there");
                    return List.of();
                } else if (!Outbox.knows(webhook, id, view)) {
                    changes.add(Outbox.adding(webhook, id, Event.of(transition, type)));
                }
            }
        }
        if (!changes.isEmpty() && Outbox.isUntended(webhook, changes.size(), view)) {
            omitting.accept(eventsFor(webhook) + Outbox.UNTENDED + " already wait, and nothing sends or drops them");
            return List.of();
        }
        return changes;
    }

    private static String eventsFor(KubeObject webhook) {
        return "events for " + webhook + " in namespace " + webhook.namespace() + ": ";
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
}
