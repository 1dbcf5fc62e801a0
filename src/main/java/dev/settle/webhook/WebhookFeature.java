package dev.settle.webhook;

import static dev.settle.reconcile.Permission.Scope.OBJECT_NAMESPACE;

import dev.settle.cluster.Kind;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Subscriber;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.spec.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Webhooks and WebhookTemplates. */
public record WebhookFeature(AddressGuard guard) implements Feature {
    public WebhookFeature() {
        this(AddressGuard.LOCAL);
    }

    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public Feature served(Map<String, String> environment, boolean inCluster) {
        return inCluster ? new WebhookFeature(AddressGuard.IN_CLUSTER) : this;
    }

    @Override
    public List<Reconciler> reconcilers() {
        return List.of(new WebhookTemplateReconciler(), new WebhookReconciler(guard));
    }

    @Override
    public List<Permission> permissions() {
        return List.of(
                Permission.toRead(OBJECT_NAMESPACE, Kinds.WEBHOOK),
                Permission.toRead(OBJECT_NAMESPACE, Kinds.WEBHOOK_TEMPLATE).optional(),
                Permission.to(OBJECT_NAMESPACE, Kind.CONFIG_MAP, "get", "list", "watch", "create", "patch", "delete"),
                Permission.to(OBJECT_NAMESPACE, Kind.SECRET, "get").optional(),
                Permission.to(OBJECT_NAMESPACE, Kinds.PAYLOAD_TEMPLATE, "get").optional());
    }

    @Override
    public Optional<Subscriber> subscriber() {
        return Optional.of(new Recorder());
    }
}
