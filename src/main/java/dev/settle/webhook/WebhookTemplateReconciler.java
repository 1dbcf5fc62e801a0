package dev.settle.webhook;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.webhook.spec.Kinds;
import dev.settle.webhook.spec.SpecCheck;
import dev.settle.webhook.spec.WebhookSpec;
import java.util.List;

/** Reports whether a WebhookTemplate's own fields are sound. The whole is checked on each Webhook that uses it. */
public final class WebhookTemplateReconciler implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(Kinds.WEBHOOK_TEMPLATE, WebhookSpec.class, Definition.NoStatus.class);
    }

    @Override
    public List<Problem> check(KubeObject template) {
        return SpecCheck.of(template);
    }

    @Override
    public Step reconcile(KubeObject template, View view) {
        return Step.settled("Valid", "Webhooks can refer to it");
    }
}
