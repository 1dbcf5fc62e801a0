package dev.settle.webhook.spec;

import dev.settle.cluster.Kind;

/** Testkube's kinds that webhooks read. */
public final class Kinds {
    public static final Kind WEBHOOK = new Kind("executor.testkube.io", "v1", "Webhook", "webhooks", true);
    public static final Kind WEBHOOK_TEMPLATE =
            new Kind("executor.testkube.io", "v1", "WebhookTemplate", "webhooktemplates", true);

    /** What {@code payloadTemplateReference} names, in a cluster that has the kind from Testkube. */
    public static final Kind PAYLOAD_TEMPLATE = new Kind("tests.testkube.io", "v1", "Template", "templates", true);

    private Kinds() {}
}
