package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's objects, kept current by a list and a watch. While it cannot be current, reading it fails. */
public final class Cache implements AutoCloseable {
    private static final Backoff UNAVAILABLE = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(30));

    private final Api api;
    private final Source source;
    private final Store store = new Store(this::touched, this::saw);
    /** By index, then by value. */
    private final Map<String, Map<String, Set<Watcher>>> watchers = new HashMap<>();

    private boolean answered;
    private boolean closed;
    private @Nullable ApiException problem;
    private @Nullable Watch watch;
    /** Where the watch continues from; null when a list is due. Only the cache's own thread uses it. */
    private @Nullable String version;

    private int failures;

    /** Called with the cache locked, so it may only queue work. */
    public interface Watcher {
        /** @param ref the object that changed; null if the cache itself became readable or stopped being so */
        void changed(@Nullable Ref ref);

        /** For a watcher of every object: each version that arrives, and the last one again when its object goes. */
        default void saw(KubeObject version, boolean gone) {}

        /** Whether a change ends its subscription, because it subscribes anew when it has looked. */
        default boolean isToldOnce() {
            return false;
        }
    }

    private Cache(Api api, Source source) {
        this.api = api;
        this.source = source;
    }

    /** @param follow false to list once and never watch */
    static Cache start(Api api, Source source, boolean follow) {
        Cache cache = new Cache(api, source);
        Thread thread = new Thread(() -> cache.run(follow), "watch " + source);
        thread.setDaemon(true);
        thread.start();
        return cache;
    }

    /** Waits for the first list. */
    public synchronized List<KubeObject> read(Slice slice) {
        try {
            while (!answered && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException(0, "interrupted while reading " + source);
        }
        if (closed) {
            throw new ApiException(0, "stopped reading " + source);
        } else if (problem != null) {
            throw problem;
        }
        return store.read(slice);
    }

    public synchronized void subscribe(Slice slice, Watcher watcher) {
        watchers.computeIfAbsent(slice.index(), index -> new HashMap<>())
                .computeIfAbsent(slice.value(), value -> new LinkedHashSet<>())
                .add(watcher);
    }

    /** Tells the watcher of every object that is here, and of every change from now on. */
    public synchronized void subscribeFromStart(Watcher watcher) {
        subscribe(Slice.ALL, watcher);
        for (KubeObject object : store.read(Slice.ALL)) {
            watcher.saw(object, false);
            watcher.changed(object.ref());
        }
    }

    public synchronized void unsubscribe(Slice slice, Watcher watcher) {
        watchers.computeIfPresent(slice.index(), (index, byValue) -> {
            byValue.computeIfPresent(slice.value(), (value, set) -> {
                set.remove(watcher);
                return set.isEmpty() ? null : set;
            });
            return byValue.isEmpty() ? null : byValue;
        });
    }

    synchronized boolean isWatched() {
        return !watchers.isEmpty();
    }

    void wrote(KubeObject whole) {
        KubeObject kept = source.holds(whole) ? source.fields().trim(whole) : null;
        synchronized (this) {
            if (kept == null) {
                store.left(whole, Store.version(whole));
            } else {
                store.wrote(kept);
            }
        }
    }

    /** Only a cache that has the version before can tell the rest of the object; any other waits for its watch. */
    synchronized void wroteMetadata(Ref ref, String versionBefore, JsonNode metadata) {
        for (KubeObject known : store.read(Slice.named(ref))) {
            if (known.resourceVersion().equals(versionBefore)) {
                KubeObject now = source.fields().trim(known.with("metadata", metadata));
                if (source.labels().matches(now)) {
                    store.wrote(now);
                } else {
                    store.left(now, Store.version(now));
                }
            }
        }
    }

    synchronized void deleted(KubeObject object) {
        store.left(object, Long.MAX_VALUE);
    }

    private void saw(KubeObject version, boolean gone) {
        watchers.getOrDefault(Slice.ALL.index(), Map.of())
                .getOrDefault(Slice.ALL.value(), Set.of())
                .forEach(watcher -> watcher.saw(version, gone));
    }

    private void touched(KubeObject object) {
        watchers.forEach((index, byValue) -> {
            Set<Watcher> told = byValue.get(Slice.of(index, object).value());
            if (told != null) {
                told.forEach(watcher -> watcher.changed(object.ref()));
                told.removeIf(Watcher::isToldOnce);
            }
        });
    }

    private void run(boolean follow) {
        Duration pause = Duration.ZERO;
        while (goOnAfter(pause) && (follow || version == null)) {
            try {
                pause = Duration.ZERO;
                if (version == null) {
                    list();
                } else {
                    watch(version);
                    // A proxy that ends every watch at once must not make this a busy loop.
                    pause = Backoff.RECONNECT.first();
                }
            } catch (RuntimeException e) {
                pause = failed(
                        e instanceof ApiException known
                                ? known
                                : new ApiException(0, "cannot read " + source + ": " + e, Duration.ZERO, e));
            }
        }
    }

    private void list() {
        List<KubeObject> listed = new ArrayList<>();
        String at = api.list(source, listed::add);
        synchronized (this) {
            store.listed(listed, Long.parseLong(at));
            // If only the watch is refused, the cache must not look healthy after each new list.
            if (problem == null || !problem.getMessage().contains("cannot watch")) {
                report(null);
            }
        }
        version = at;
    }

    private void watch(String after) {
        Watch opened = api.watch(source, after);
        synchronized (this) {
            watch = opened;
            if (closed) {
                return;
            }
        }
        opened.run(new Watch.Listener() {
            @Override
            public void opened() {
                failures = 0;
                report(null);
            }

            @Override
            public void on(Watch.Type type, KubeObject object) {
                synchronized (Cache.this) {
                    store.watched(type, object);
                }
                version = object.resourceVersion();
            }
        });
    }

    private Duration failed(ApiException cause) {
        failures++;
        boolean expired = cause.code() == 410 || cause.code() == 504;
        if (expired) {
            version = null;
        }
        synchronized (this) {
            // A watch that breaks once is simply opened again.
            if (!answered || failures > 1 || !(expired || cause.isTransient())) {
                report(expired ? new ApiException(503, cause.getMessage()) : cause);
                // A watch would open long before it had caught up, so only a list makes the cache readable again.
                version = null;
            }
        }
        return (expired || cause.isTransient() ? Backoff.RECONNECT : UNAVAILABLE).after(failures, cause);
    }

    private synchronized void report(@Nullable ApiException now) {
        boolean changed = answered && (problem == null ? -1 : problem.code()) != (now == null ? -1 : now.code());
        answered = true;
        problem = now;
        notifyAll();
        if (changed) {
            watchers.values()
                    .forEach(byValue -> byValue.values().forEach(set -> set.forEach(watcher -> watcher.changed(null))));
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only tries sooner.
    private synchronized boolean goOnAfter(Duration pause) {
        try {
            if (!closed && !pause.isZero()) {
                wait(pause.toMillis());
            }
            return !closed;
        } catch (InterruptedException e) {
            return false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        if (watch != null) {
            watch.close();
        }
    }
}
