package dev.settle.webhook.spec;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Webhook with all that it refers to filled in.
 *
 * @param spec merged with its WebhookTemplate
 * @param body the template of the body; empty for the default
 * @param config with parameters' defaults and Secrets' values
 * @param masked whether stand-ins take the place of Secrets' values
 * @param versions of the objects that were read, which tell that something changed without holding a secret
 */
public record Settings(
        String namespace,
        WebhookSpec spec,
        String body,
        Map<String, String> config,
        Optional<String> signingKeys,
        boolean masked,
        List<String> versions) {

    boolean isSecret(String entry) {
        return Optional.ofNullable(spec.config().get(entry))
                .map(WebhookSpec.ConfigValue::secret)
                .isPresent();
    }

    /** The values of config that came from Secrets. */
    public List<String> secrets() {
        return config.entrySet().stream()
                .filter(entry -> isSecret(entry.getKey()) && !entry.getValue().isBlank())
                .map(entry -> entry.getValue().strip())
                .toList();
    }

    @Override
    public String toString() {
        return "a webhook's settings";
    }
}
