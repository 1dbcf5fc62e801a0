package dev.settle.cli.operation;

import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Kind;
import dev.settle.operation.model.Kinds;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Operations restart API servers, so a command that is to carry one on may well start while none is listening. */
final class Outage {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    /** A refusal from this machine means that a tunnel or a local cluster is not running, which will not pass. */
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\..*|::1");

    private Outage() {}

    /** Returns when the API server answers, or when it is time for the command to fail in the usual way. */
    static void sitOut(Session session, RunOptions options) {
        Api api = session.api();
        if (LOOPBACK.matcher(api.connection().server().host()).matches()
                || trouble(api)
                        .filter(error -> error.getCause() instanceof ConnectException || error.code() >= 500)
                        .isEmpty()) {
            return;
        }
        Duration patience = Collections.min(List.of(PATIENCE, options.limit()));
        session.terminal()
                .say(api.connection().server()
                        + " does not answer, as happens while an operation restarts it; trying for "
                        + Durations.format(patience));
        Instant end = Instant.now().plus(patience);
        // A server that has only just started refuses everyone until it has read its roles.
        while (Instant.now().isBefore(end) && trouble(api).isPresent()) {
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, 1, TimeUnit.SECONDS)
                    .join();
        }
    }

    private static Optional<ApiException> trouble(Api api) {
        try {
            api.get(Kind.CRD.ref("", Kinds.OPERATION.resource()));
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(e);
        }
    }
}
