package dev.settle.cluster.login;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Puts the credential on each request, and renews it when it is due or the server turns it down. */
final class Authenticator implements Interceptor {
    private static final int UNAUTHORIZED = 401;
    private static final Duration REST = Duration.ofSeconds(3);

    private final String context;
    private final TlsSockets sockets;
    private final boolean hasPlugin;
    private final Supplier<Credential> source;
    private @Nullable Credential held;
    private @Nullable ApiException failure;
    private Instant restUntil = Instant.MIN;

    Authenticator(Target target, Map<String, String> environment, TlsSockets sockets) {
        this.context = target.context();
        this.sockets = sockets;
        Credential stored = StoredCredential.read(target.user());
        // As in kubectl, a stored credential wins over a plugin.
        this.hasPlugin = stored.authorization().isEmpty()
                && stored.certificate() == null
                && target.user().json().hasNonNull("exec");
        if (hasPlugin) {
            this.source = new ExecPlugin(target, environment)::run;
        } else {
            this.source = () -> reread(target.user());
            this.held = stored;
            sockets.present(stored.certificate());
        }
    }

    private Credential reread(Entry user) {
        try {
            return StoredCredential.read(user);
        } catch (BadInputException e) {
            // A file may be missing or half written while it is rotated; the server says if the old one will not do.
            return Objects.requireNonNull(held);
        }
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Credential first = credential(null);
        Response response = send(chain, first);
        if (response.code() != UNAUTHORIZED) {
            return response;
        }
        response.close();
        // A request that got 401 was not carried out, so sending it again is safe.
        Credential second = credential(first);
        if (!second.provesTheSameAs(first)) {
            response = send(chain, second);
            if (response.code() != UNAUTHORIZED) {
                return response;
            }
            response.close();
        }
        throw hasPlugin ? remembered(rejection(second)) : rejection(second);
    }

    private static Response send(Chain chain, Credential credential) throws IOException {
        Request request = chain.request();
        return chain.proceed(
                credential.authorization().isEmpty()
                        ? request
                        : request.newBuilder()
                                .header("Authorization", credential.authorization())
                                .build());
    }

    /** One thread renews while the others wait, so that a plugin prompts once. */
    private synchronized Credential credential(@Nullable Credential rejected) {
        if (failure != null && Instant.now().isBefore(restUntil)) {
            throw failure;
        }
        if (held == null || held.equals(rejected) || Instant.now().isAfter(held.renewAt())) {
            try {
                held = source.get();
            } catch (ApiException e) {
                throw remembered(e);
            }
            sockets.present(held.certificate());
        }
        return held;
    }

    /** The requests that are waiting get the same answer, or else each would open its own login prompt. */
    private synchronized ApiException remembered(ApiException latest) {
        failure = latest;
        restUntil = Instant.now().plus(REST);
        return latest;
    }

    private ApiException rejection(Credential credential) {
        ClientCertificate certificate = credential.certificate();
        String why = "does not accept your credentials; log in again";
        if (certificate == null && credential.authorization().isEmpty()) {
            why = "needs credentials, and the kubeconfig has none for it";
        } else if (certificate != null && certificate.expiry().isBefore(Instant.now())) {
            why = "does not accept your client certificate, which expired at " + certificate.expiry()
                    + "; get a new one";
        }
        return new ApiException(UNAUTHORIZED, "context " + context + " " + why);
    }
}
