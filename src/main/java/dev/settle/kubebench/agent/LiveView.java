package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.CachedView;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Query;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A view for an agent: it watches what is read, and sleeps until any of that changes or a time comes. */
final class LiveView extends CachedView implements AutoCloseable {
    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(2);
    private static final Duration LONGEST_SLEEP = Duration.ofHours(1);

    private final Api api;
    private final Caches caches;
    private final Set<Source> watched = new HashSet<>();
    private final Semaphore changes = new Semaphore(0);
    private Instant wakeAt = Instant.MAX;

    LiveView(Api api) {
        this.api = api;
        this.caches = new Caches(api, true);
    }

    /** Looks again after each change until there is an answer. An API server that is away is waited for. */
    <T> T until(Supplier<Optional<T>> look) throws InterruptedIOException {
        while (true) {
            changes.drainPermits();
            wakeAt = now().plus(LONGEST_SLEEP);
            try {
                Optional<T> answer = look.get();
                if (answer.isPresent()) {
                    return answer.get();
                }
            } catch (ApiException e) {
                if (!e.isTransient()) {
                    throw e;
                }
                hasPassed(now().plus(AFTER_OUTAGE));
            } catch (UncheckedIOException e) {
                // A log broke off as it was read.
                hasPassed(now().plus(AFTER_OUTAGE));
            }
            sleep();
        }
    }

    private void sleep() throws InterruptedIOException {
        try {
            var unused = changes.tryAcquire(Duration.between(now(), wakeAt).toMillis() + 1, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent was stopped");
        }
    }

    @Override
    public Instant now() {
        return api.now();
    }

    @Override
    public boolean hasPassed(Instant time) {
        boolean passed = !now().isBefore(time);
        if (!passed && time.isBefore(wakeAt)) {
            wakeAt = time;
        }
        return passed;
    }

    @Override
    public boolean canSee(Source source) {
        try {
            read(source, Slice.NONE);
            return true;
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }

    @Override
    protected List<KubeObject> read(Source source, Slice slice) {
        Cache cache = caches.of(source);
        if (watched.add(source)) {
            cache.subscribe(Slice.ALL, changed -> changes.release());
        }
        return cache.read(slice);
    }

    @Override
    public <T> T ask(Query<T> query) {
        return query.ask(api);
    }

    @Override
    public String systemNamespace() {
        return api.connection().namespace();
    }

    @Override
    public Optional<String> agentImage(KubeObject object) {
        return Optional.empty();
    }

    @Override
    public <T> Optional<Effect.Result<T>> result(Effect<T> effect) {
        return Optional.empty();
    }

    @Override
    public Optional<String> refusal(Ref target) {
        return Optional.empty();
    }

    @Override
    public void close() {
        caches.close();
    }
}
