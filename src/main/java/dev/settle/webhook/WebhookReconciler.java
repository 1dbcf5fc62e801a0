package dev.settle.webhook;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.spec.Endpoint;
import dev.settle.webhook.spec.Kinds;
import dev.settle.webhook.spec.Resolver;
import dev.settle.webhook.spec.Settings;
import dev.settle.webhook.spec.SpecCheck;
import dev.settle.webhook.spec.Unusable;
import dev.settle.webhook.spec.WebhookSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Checks a Webhook against what it refers to, and empties its outbox. */
public final class WebhookReconciler implements Reconciler {
    private final AddressGuard guard;

    private record Rehearsed(Settings settings, Endpoint endpoint, List<String> warnings) {}

    /** Kept with the object, so that the passes of a long backlog do not each render every sample. */
    private record Memo(AtomicReference<@Nullable Rehearsed> last) {}

    public WebhookReconciler(AddressGuard guard) {
        this.guard = guard;
    }

    @Override
    public Definition definition() {
        return Definition.of(Kinds.WEBHOOK, WebhookSpec.class, WebhookStatus.class, Definition.Trait.BACKGROUND)
                .withColumn("Waiting", "integer", ".status.waiting")
                .withColumn("Delivered", "integer", ".status.delivered")
                .withColumn("Failed", "integer", ".status.failed");
    }

    @Override
    public List<Problem> check(KubeObject webhook) {
        return SpecCheck.of(webhook);
    }

    @Override
    public Step reconcile(KubeObject webhook, View view) {
        if (webhook.terminating()) {
            return Step.settled("Deleting", "nothing more is sent");
        }
        Outbox outbox = Outbox.toSendFrom(webhook, view);
        return decide(webhook, outbox, view).doing(outbox.tidying()).reporting(WebhookStatus.of(outbox));
    }

    private Step decide(KubeObject webhook, Outbox outbox, View view) {
        String backlog = outbox.waiting().isEmpty() ? "" : "; " + Courier.backlog(outbox.waiting());
        try {
            Resolver resolver = new Resolver(webhook, Lookups.in(view));
            if (webhook.spec(WebhookSpec.class).disabled() || resolver.merged().disabled()) {
                return Step.settled("Disabled", "nothing is recorded or sent" + backlog);
            }
            Rehearsed ready = rehearsed(webhook, resolver.settings(false));
            if (outbox.waiting().isEmpty()) {
                return Step.settled("Subscribed", summary(ready, outbox));
            }
            String revision = Names.digest(
                    webhook.generation(),
                    Requests.digest(webhook),
                    ready.settings().versions());
            return new Courier(webhook, outbox.waiting(), ready.endpoint(), revision, view).next();
        } catch (Unusable e) {
            return e.isMissing()
                    ? Step.blocked("MissingReference", e.getMessage() + backlog)
                    : Step.failed("Invalid", e.getMessage() + backlog);
        }
    }

    private Rehearsed rehearsed(KubeObject webhook, Settings settings) {
        Memo memo = webhook.derive(Memo.class, same -> new Memo(new AtomicReference<>()));
        Rehearsed last = memo.last().get();
        if (last == null || !last.settings().equals(settings)) {
            Endpoint endpoint = new Endpoint(settings, guard);
            last = new Rehearsed(settings, endpoint, endpoint.rehearse());
            memo.last().set(last);
        }
        return last;
    }

    private static String summary(Rehearsed ready, Outbox outbox) {
        List<String> parts = new ArrayList<>(
                List.of("sends " + String.join(", ", ready.endpoint().events())));
        if (outbox.failed() > 0) {
            parts.add(outbox.failed() + " failed (see settle webhook deliveries)");
        }
        if (outbox.dropped() > 0) {
            parts.add(outbox.dropped() + " dropped because more than " + Outbox.LIMIT + " waited");
        }
        parts.addAll(ready.warnings());
        return String.join("; ", parts);
    }

    @Override
    public List<String> preview(KubeObject webhook, View view) {
        List<String> lines = new ArrayList<>();
        if (!webhook.uid().isEmpty()
                && !webhook.spec(WebhookSpec.class).disabled()
                && view.canSee(Outbox.source(webhook))) {
            new Outbox(webhook, view).waiting().forEach(delivery -> lines.add("send " + delivery.describe()));
        }
        return lines;
    }
}
