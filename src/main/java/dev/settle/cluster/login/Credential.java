package dev.settle.cluster.login;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What proves who we are, for a time.
 *
 * @param authorization the value of the header, or empty
 * @param renewAt when to ask for another
 */
record Credential(String authorization, @Nullable ClientCertificate certificate, Instant renewAt) {
    /** @throws IllegalArgumentException if no header could carry the token */
    static String bearer(String token) {
        if (!token.strip().chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new IllegalArgumentException("its token holds a line break or a character that is not ASCII");
        }
        return token.isBlank() ? "" : "Bearer " + token.strip();
    }

    boolean provesTheSameAs(Credential other) {
        return authorization.equals(other.authorization) && Objects.equals(certificate, other.certificate);
    }

    @Override
    public String toString() {
        return "a credential until " + renewAt;
    }
}
