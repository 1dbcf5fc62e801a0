package dev.settle.cluster.login;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import okhttp3.Credentials;

/** The credential that a kubeconfig holds or names. Its files are read again every minute, as they get rotated. */
final class StoredCredential {
    private static final Duration FRESH = Duration.ofMinutes(1);

    private StoredCredential() {}

    static Credential read(Entry user) {
        try {
            return new Credential(
                    authorization(user),
                    certificate(user).orElse(null),
                    Instant.now().plus(FRESH));
        } catch (IllegalArgumentException e) {
            throw user.refusal(String.valueOf(e.getMessage()));
        }
    }

    private static String authorization(Entry user) {
        return user.contentOf("tokenFile")
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                .or(() -> user.text("token"))
                .or(() -> providerToken(user))
                .map(Credential::bearer)
                .or(() -> user.text("username")
                        .map(name ->
                                Credentials.basic(name, user.text("password").orElse(""), StandardCharsets.UTF_8)))
                .orElse("");
    }

    private static Optional<String> providerToken(Entry user) {
        if (!user.json().hasNonNull("auth-provider")) {
            return Optional.empty();
        }
        String token = user.json().at("/auth-provider/config/id-token").asText("");
        if (token.isEmpty()) {
            throw user.refusal("its auth-provider has no id-token; use your provider's exec plugin");
        }
        return Optional.of(token);
    }

    private static Optional<ClientCertificate> certificate(Entry user) {
        return user.data("client-certificate").map(certificate -> {
            byte[] key = user.data("client-key")
                    .orElseThrow(() -> user.refusal("it has a client-certificate but no client-key"));
            try {
                return new ClientCertificate(certificate, key);
            } catch (GeneralSecurityException e) {
                throw user.refusal("cannot use its client-certificate and client-key: " + e.getMessage());
            }
        });
    }
}
