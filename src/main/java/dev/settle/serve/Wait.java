package dev.settle.serve;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Settings;
import dev.settle.reconcile.engine.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Waits for something that settle does not drive. It looks at caches that watches keep current, and asks nothing. */
public record Wait(Api api, Settings settings, CompletableFuture<Void> interrupt, Consumer<String> progress) {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    /** Returns the first outcome that is not working; or the last, if time ran out or the user interrupted. */
    public Outcome until(Function<View, Step> judge, Duration limit) {
        Instant deadline = Instant.now().plus(limit);
        String said = "";
        try (Caches caches = new Caches(api, true)) {
            while (true) {
                Outcome outcome = look(judge, caches);
                if (!(outcome instanceof Outcome.Working)
                        || interrupt.isDone()
                        || Instant.now().isAfter(deadline)) {
                    return outcome;
                }
                if (!outcome.message().equals(said)) {
                    said = outcome.message();
                    progress.accept(said);
                }
                pause(interrupt, BETWEEN_LOOKS);
            }
        }
    }

    private Outcome look(Function<View, Step> judge, Caches caches) {
        try {
            return judge.apply(Snapshot.of(api, caches, settings, List.of())).outcome();
        } catch (ApiException e) {
            if (!e.isTransient()) {
                throw e;
            }
            return new Outcome.Working("Retrying", "waiting for the API server: " + e.getMessage());
        }
    }

    /** Ends early if the signal comes. */
    static void pause(CompletableFuture<Void> signal, Duration duration) {
        CompletableFuture<Boolean> timer = new CompletableFuture<>();
        CompletableFuture.anyOf(signal, timer.completeOnTimeout(true, duration.toMillis(), TimeUnit.MILLISECONDS))
                .join();
    }
}
