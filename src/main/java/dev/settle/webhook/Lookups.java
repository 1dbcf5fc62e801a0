package dev.settle.webhook;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import dev.settle.webhook.spec.Kinds;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** How a pass reads what a Webhook refers to. */
final class Lookups {
    /** Watching a Secret would take the right to list them all, so a new value is noticed within this time. */
    private static final Duration REFRESH = Duration.ofSeconds(30);

    private Lookups() {}

    static Function<Ref, Optional<KubeObject>> in(View view) {
        return ref -> {
            Source templates = Source.of(Kinds.WEBHOOK_TEMPLATE).in(ref.namespace());
            return templates.covers(ref) && view.canSee(templates)
                    ? view.get(templates, ref.name())
                    : view.ask(new Query.Fetch(ref, REFRESH));
        };
    }
}
