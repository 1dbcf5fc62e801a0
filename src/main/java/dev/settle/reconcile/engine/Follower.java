package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Durations;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Reports on objects from their stored status alone, for a process that may not drive them. */
final class Follower implements AutoCloseable {
    private final Caches caches;
    private final String driver;
    private final Duration patience;
    private final Observer observer;
    private final ScheduledExecutorService reader = Threads.timer("follow");

    /** How many objects the controller has picked up. */
    private final AtomicInteger pickUps = new AtomicInteger();

    Follower(Api api, String driver, Duration patience, Observer observer) {
        this.patience = patience;
        this.caches = new Caches(api, true);
        this.driver = driver;
        this.observer = observer;
    }

    void follow(KubeObject object) {
        Cache cache = caches.of(Source.of(object.kind()).in(object.namespace()));
        AtomicBoolean pickedUp = new AtomicBoolean();
        Cache.Watcher look = changed -> reader.execute(() -> {
            Report report = read(cache, object);
            if ((report.isFinal() || report.object().flatMap(Status::current).isPresent())
                    && !pickedUp.getAndSet(true)) {
                pickUps.incrementAndGet();
            }
            observer.passed(report, Duration.ZERO);
        });
        awaitPickUp(pickedUp, object);
        cache.subscribe(Slice.named(object.ref()), look);
        look.changed(object.ref());
    }

    /** The controller may be dead, or narrowed to other namespaces or kinds. While it picks up others, it is only busy. */
    private void awaitPickUp(AtomicBoolean pickedUp, KubeObject object) {
        int before = pickUps.get();
        var unused = reader.schedule(
                () -> {
                    if (pickedUp.get()) {
                        return;
                    } else if (pickUps.get() > before) {
                        awaitPickUp(pickedUp, object);
                    } else {
                        giveUp(object);
                    }
                },
                patience.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private void giveUp(KubeObject object) {
        String why = "you may not drive it yourself, and the controller (" + driver + ") has not picked it up in "
                + Durations.format(patience);
        observer.passed(
                Report.of(object.ref(), Report.State.FAULT, new Outcome.Blocked(Report.FORBIDDEN, why)), Duration.ZERO);
    }

    private Report read(Cache cache, KubeObject wanted) {
        try {
            return cache.read(Slice.named(wanted.ref())).stream()
                    .filter(found -> found.uid().equals(wanted.uid()))
                    .findFirst()
                    .map(this::report)
                    .orElseGet(() -> Report.gone(wanted.ref()));
        } catch (ApiException e) {
            return e.isTransient()
                    ? Report.of(wanted.ref(), Report.State.RETRYING, new Outcome.Working("Retrying", e.getMessage()))
                    : Report.of(
                            wanted.ref(), Report.State.FAULT, new Outcome.Blocked(Report.FORBIDDEN, e.getMessage()));
        }
    }

    private Report report(KubeObject object) {
        Outcome outcome = Status.current(object)
                .orElseGet(() -> new Outcome.Working("Pending", "waiting for the controller to see it"));
        boolean resting =
                !(outcome instanceof Outcome.Working) && !(object.terminating() && outcome instanceof Outcome.Settled);
        boolean busy =
                outcome instanceof Outcome.Working && Status.current(object).isPresent() && object.is("Ready");
        Report.State state = resting ? Report.State.RESTING : busy ? Report.State.BUSY : Report.State.ACTIVE;
        return new Report(
                object.ref(), state, outcome, Status.progress(object), Optional.of(object), Optional.of(driver));
    }

    @Override
    public void close() {
        caches.close();
        reader.shutdownNow();
    }
}
