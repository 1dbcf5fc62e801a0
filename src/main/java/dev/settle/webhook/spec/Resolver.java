package dev.settle.webhook.spec;

import static dev.settle.webhook.spec.WebhookSpec.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Spelling;
import dev.settle.webhook.spec.WebhookSpec.ConfigValue;
import dev.settle.webhook.spec.WebhookSpec.Parameter;
import dev.settle.webhook.spec.WebhookSpec.SecretKey;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Follows a Webhook's references, all within its own namespace. Every method may throw {@link Unusable}. */
public final class Resolver {
    /** Starts what stands for a Secret's value where none is read. */
    static final String MASK = "[secret:";

    private static final String BASE = "spec.webhookTemplateRef";

    private final KubeObject webhook;
    private final Function<Ref, Optional<KubeObject>> lookup;
    private final List<String> versions = new ArrayList<>();
    private Optional<KubeObject> base = Optional.empty();

    public Resolver(KubeObject webhook, Function<Ref, Optional<KubeObject>> lookup) {
        this.webhook = webhook;
        this.lookup = lookup;
    }

    /** For a Webhook without a WebhookTemplate: what is known of it with nothing to look at. */
    static Settings offline(KubeObject webhook) {
        WebhookSpec spec = webhook.spec(WebhookSpec.class);
        return new Resolver(webhook, ref -> Optional.empty()).settings(spec, text(spec.payloadTemplate()), true);
    }

    /** The Webhook's spec over its WebhookTemplate's. */
    public WebhookSpec merged() {
        WebhookSpec own = webhook.spec(WebhookSpec.class);
        return base().map(template -> own.over(template.spec(WebhookSpec.class)))
                .orElse(own);
    }

    private Optional<KubeObject> base() {
        if (base.isEmpty()) {
            base = Optional.ofNullable(webhook.spec(WebhookSpec.class).webhookTemplateRef())
                    .map(ref -> find(Kinds.WEBHOOK_TEMPLATE, ref.name(), BASE));
        }
        return base;
    }

    /**
     * For a Webhook that has passed its own check.
     *
     * @param masked reads no Secret, and puts its name in place of its value
     */
    public Settings settings(boolean masked) {
        base().ifPresent(template -> Unusable.ifAny(SpecCheck.of(template).stream()
                .map(problem -> new Problem(BASE, template + ": " + problem))
                .toList()));
        WebhookSpec spec = merged();
        String path = "spec.payloadTemplateReference";
        if (!text(spec.payloadTemplate()).isEmpty()
                || text(spec.payloadTemplateReference()).isEmpty()) {
            return settings(spec, text(spec.payloadTemplate()), masked);
        }
        KubeObject template = find(Kinds.PAYLOAD_TEMPLATE, text(spec.payloadTemplateReference()), path);
        if (!template.text("/spec/type").equals("webhook")) {
            throw Unusable.invalid(path, template + " is not of type webhook");
        }
        return settings(spec, template.text("/spec/body"), masked);
    }

    private Settings settings(WebhookSpec spec, String body, boolean masked) {
        Map<String, String> config = new HashMap<>();
        spec.config().forEach((name, entry) -> {
            ConfigValue given = entry == null ? new ConfigValue(null, null) : entry;
            SecretKey secret = given.secret();
            config.put(
                    name,
                    secret == null ? text(given.value()) : masked ? mask(secret) : read(secret, "spec.config." + name));
        });
        for (Parameter parameter : spec.parameters()) {
            if (parameter.fallback() != null) {
                config.putIfAbsent(parameter.name(), parameter.fallback());
            }
        }
        Optional<String> keys = Optional.ofNullable(spec.signingSecret())
                .filter(secret -> !masked)
                .map(secret -> read(secret, "spec.signingSecret"));
        return new Settings(webhook.namespace(), spec, body, Map.copyOf(config), keys, masked, List.copyOf(versions));
    }

    private static String mask(SecretKey secret) {
        return MASK + secret.name() + "/" + secret.key() + "]";
    }

    /** Only a Secret from a file has {@code stringData}. */
    private String read(SecretKey key, String path) {
        KubeObject secret = find(Kind.SECRET, key.name(), path);
        JsonNode plain = secret.at("/stringData").path(key.key());
        JsonNode encoded = secret.at("/data").path(key.key());
        if (plain.isMissingNode() && encoded.isMissingNode()) {
            throw Unusable.missing(path, secret + " has no key " + Spelling.quote(key.key()) + "; add it");
        }
        return plain.isMissingNode()
                ? new String(Base64.getMimeDecoder().decode(encoded.asText()), StandardCharsets.UTF_8)
                : plain.asText();
    }

    private KubeObject find(Kind kind, String name, String path) {
        Ref ref = kind.ref(webhook.namespace(), name);
        KubeObject found = lookup.apply(ref)
                .orElseThrow(
                        () -> Unusable.missing(path, ref + " is not in namespace " + ref.namespace() + "; create it"));
        versions.add(found.uid() + "/" + (found.generation() > 0 ? found.generation() : found.resourceVersion()));
        return found;
    }
}
