package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Sync;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Watches, a queue and workers, shared by the drivers of all objects. */
final class Engine implements AutoCloseable {
    /** Enough requests in flight to keep a distant API server busy. */
    private static final int WRITERS = 64;

    private static final int EFFECTS = 64;
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

    final Api api;
    final Caches caches;
    final Settings settings;
    final Leases leases;
    final Scope scope;
    final Observer observer;
    final Announcer announcer;
    final LeaseNeeds leaseNeeds = new LeaseNeeds();
    final WorkQueue<Ref> queue = new WorkQueue<>(System::nanoTime);
    final ExecutorService writers = Threads.pool("write", WRITERS);
    final ExecutorService effects = Threads.pool("effect", EFFECTS);

    private final Map<Kind, Registration> registrations = new HashMap<>();
    private final Map<Ref, Driver> drivers = new ConcurrentHashMap<>();
    private final Map<Source, Cache.Watcher> watched = new ConcurrentHashMap<>();
    private final ExecutorService workers;
    private final ScheduledExecutorService chores = Threads.timer("chores");
    private volatile boolean closed;

    /** Set once the passes that were under way at the close have ended. */
    private volatile boolean stopped;

    record Registration(String feature, Reconciler reconciler) {}

    Engine(
            Api api,
            Caches caches,
            List<Feature> features,
            Settings settings,
            Leases leases,
            Scope scope,
            Observer observer) {
        this.api = api;
        this.caches = caches;
        this.settings = settings;
        this.leases = leases;
        this.scope = scope;
        this.observer = observer;
        this.announcer = new Announcer(
                this,
                features.stream()
                        .flatMap(feature -> feature.subscriber().stream())
                        .toList());
        this.workers = Threads.pool("reconcile", settings.workers());
        features.forEach(feature -> feature.reconcilers()
                .forEach(reconciler -> registrations.put(
                        reconciler.definition().kind(), new Registration(feature.name(), reconciler))));
    }

    void start() {
        for (int i = 0; i < settings.workers(); i++) {
            workers.execute(this::work);
        }
        var unusedRelease = chores.scheduleWithFixedDelay(this::releaseIdleLeases, 1, 1, TimeUnit.SECONDS);
        var unusedSweep = chores.scheduleWithFixedDelay(caches::sweep, 1, 1, TimeUnit.MINUTES);
    }

    /** Queues every object of the source, now and whenever it changes. */
    void watch(Source source) {
        Cache.Watcher enqueue = ref -> {
            if (ref != null) {
                enqueue(ref);
            }
        };
        if (watched.putIfAbsent(source, enqueue) == null) {
            caches.of(source).subscribeFromStart(enqueue);
        }
    }

    /** Stops driving a source's objects: their next pass finds them gone. */
    void unwatch(Source source) {
        Cache.Watcher enqueue = watched.remove(source);
        if (enqueue != null) {
            caches.of(source).unsubscribe(Slice.ALL, enqueue);
            drivers.keySet().stream().filter(source::covers).forEach(this::enqueue);
        }
    }

    void enqueue(Ref ref) {
        if (drivers.containsKey(ref)) {
            queue.add(ref, Duration.ZERO);
        } else {
            queue.addNewcomer(ref);
        }
    }

    void run(Sync sync) {
        SyncDriver driver = new SyncDriver(this, sync);
        drivers.put(driver.ref, driver);
        enqueue(driver.ref);
    }

    boolean mayWrite() {
        return !closed && scope.mayWrite();
    }

    Optional<KubeObject> find(Ref ref, PassView view) {
        return sourceOf(ref).flatMap(source -> view.get(source, ref.namespace(), ref.name()));
    }

    Optional<KubeObject> cached(Ref ref) {
        return sourceOf(ref)
                .flatMap(source ->
                        caches.of(source).read(Slice.named(ref)).stream().findFirst());
    }

    private Optional<Source> sourceOf(Ref ref) {
        return watched.keySet().stream().filter(source -> source.covers(ref)).findFirst();
    }

    /** The object under whose Lease this one is driven. Empty for a part whose owner is gone, or not yet seen. */
    Optional<KubeObject> rootOf(KubeObject object, PassView view) {
        Optional<KubeObject.Owner> owner = object.owner();
        Optional<Kind> ownerKind = owner.flatMap(found -> registrations.keySet().stream()
                .filter(kind ->
                        kind.name().equals(found.kind()) && kind.apiVersion().equals(found.apiVersion()))
                .findFirst());
        if (owner.isEmpty()
                || ownerKind.isEmpty()
                || !registrationOf(object.ref()).reconciler().definition().is(Definition.Trait.PART)) {
            return Optional.of(object);
        }
        Ref ownerRef = ownerKind.get().ref(object.namespace(), owner.get().name());
        // Read without a subscription once found: an owner's every change need not wake its thousand parts.
        Optional<KubeObject> found = cached(ownerRef)
                .or(() -> find(ownerRef, view))
                .filter(other -> other.uid().equals(owner.get().uid()));
        return found.isPresent()
                ? rootOf(found.get(), view)
                : Optional.of(object).filter(KubeObject::terminating);
    }

    private Registration registrationOf(Ref ref) {
        return Optional.ofNullable(registrations.get(ref.kind())).orElseThrow();
    }

    private void work() {
        try {
            for (Optional<Ref> next = queue.take(); next.isPresent(); next = queue.take()) {
                Ref ref = next.get();
                Driver driver = drivers.computeIfAbsent(ref, key -> new ObjectDriver(this, key, registrationOf(key)));
                try {
                    if (!driver.run()) {
                        drivers.remove(ref);
                    }
                } finally {
                    queue.done(ref, driver.rest());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void releaseIdleLeases() {
        leases.taken().stream()
                .filter(lease -> !lease.equals(settings.leaderLease()) && !isNeeded(lease))
                .forEach(lease -> writers.execute(() -> leases.release(lease, () -> isNeeded(lease))));
    }

    private boolean isNeeded(Ref lease) {
        return !stopped && leaseNeeds.isNeeded(lease);
    }

    /** Starts no new write, lets those in flight end, and gives up the objects' Leases. */
    @Override
    public void close() {
        closed = true;
        queue.close();
        chores.shutdownNow();
        caches.close();
        finish(workers);
        stopped = true;
        releaseIdleLeases();
        finish(writers);
        effects.shutdownNow();
    }

    private static void finish(ExecutorService pool) {
        pool.shutdown();
        try {
            if (!pool.awaitTermination(STOP_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                pool.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
