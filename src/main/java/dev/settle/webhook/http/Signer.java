package dev.settle.webhook.http;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Standard Webhooks signatures: one for each key, so that a receiver can change keys without a gap. */
public final class Signer {
    public static final Signer NONE = new Signer(List.of());

    private static final int MAX_KEYS = 8;

    private final List<Webhook> keys;

    private Signer(List<Webhook> keys) {
        this.keys = keys;
    }

    /** @return empty unless the text is a few keys, each {@code whsec_} and base64, with white space between them */
    public static Optional<Signer> of(String text) {
        List<Webhook> keys = new ArrayList<>();
        for (String key : text.strip().split("\\s+", -1)) {
            if (!key.startsWith("whsec_") || keys.size() == MAX_KEYS) {
                return Optional.empty();
            }
            try {
                keys.add(new Webhook(key));
            } catch (EmptyWebhookSecretException | IllegalArgumentException e) {
                return Optional.empty();
            }
        }
        return Optional.of(new Signer(keys));
    }

    Optional<String> signature(String id, Instant time, String body) {
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        keys.stream().map(key -> sign(key, id, time, body)).collect(Collectors.joining(" ")));
    }

    private static String sign(Webhook key, String id, Instant time, String body) {
        try {
            return key.sign(id, time.getEpochSecond(), body);
        } catch (WebhookSigningException e) {
            throw new IllegalStateException("this Java runtime cannot compute HMAC-SHA256", e);
        }
    }
}
