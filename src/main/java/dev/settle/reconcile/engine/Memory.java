package dev.settle.reconcile.engine;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Backoff;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Grouping;
import dev.settle.reconcile.Groups;
import dev.settle.reconcile.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the engine remembers for one object between passes. Losing it costs only time. */
final class Memory {
    private static final Backoff REPEATS = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(30));
    /** Budgets open again without telling anyone, so evictions are tried as often as kubectl tries them. */
    private static final Backoff EVICTIONS = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(5));

    final Map<Query<?>, Answer> answers = new ConcurrentHashMap<>();
    final Map<Effect<?>, Effect.Result<?>> results = new ConcurrentHashMap<>();
    final Set<Effect<?>> running = ConcurrentHashMap.newKeySet();
    final Map<Ref, Setback> setbacks = new ConcurrentHashMap<>();

    /** Only the pass that is running uses these. */
    final Map<Sorted, Groups<?, ?>> groups = new HashMap<>();

    record Sorted(Source source, Grouping<?, ?> grouping) {}

    record Answer(Object value, Optional<Instant> expires) {}

    /** Changes to one target that got nowhere, and when to try the next. */
    record Setback(int count, Instant retryAt, Optional<ApiException> refusal) {}

    void setBack(Ref target, Instant now, Optional<ApiException> refusal) {
        setbacks.compute(target, (ref, old) -> {
            int count = old == null ? 1 : old.count() + 1;
            Backoff backoff = refusal.filter(cause -> cause.code() == 429).isPresent() ? EVICTIONS : REPEATS;
            return new Setback(count, now.plus(backoff.after(count)), refusal);
        });
    }

    Optional<Setback> setback(Ref target) {
        return Optional.ofNullable(setbacks.get(target));
    }

    Optional<ApiException> refusal(Ref target) {
        return setback(target).flatMap(Setback::refusal);
    }
}
