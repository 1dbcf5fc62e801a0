package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One cache for each source in use, started on first use. Whatever is written is told to all that could hold it. */
public final class Caches implements AutoCloseable {
    private final Api api;
    private final boolean follow;
    private final Map<Source, Cache> caches = new HashMap<>();
    private final Set<Source> unused = new HashSet<>();
    private boolean closed;

    /** @param follow false for a snapshot: each source is listed once and not watched */
    public Caches(Api api, boolean follow) {
        this.api = api;
        this.follow = follow;
    }

    public synchronized Cache of(Source source) {
        if (closed) {
            throw new ApiException(0, "stopped reading " + source);
        }
        unused.remove(source);
        return caches.computeIfAbsent(source, wanted -> Cache.start(api, wanted, follow));
    }

    /** Makes the answer to a write visible at once, ahead of the watch. */
    public void wrote(KubeObject whole) {
        boolean over = whole.terminating()
                && whole.finalizers().isEmpty()
                && whole.at("/metadata/deletionGracePeriodSeconds").asLong() == 0;
        if (over) {
            deleted(whole);
        } else {
            covering(whole.ref()).forEach(cache -> cache.wrote(whole));
        }
    }

    /** As {@link #wrote}, for a write that changed only the metadata of this version. */
    public void wroteMetadata(Ref ref, String versionBefore, JsonNode metadata) {
        covering(ref).forEach(cache -> cache.wroteMetadata(ref, versionBefore, metadata));
    }

    public void deleted(KubeObject object) {
        covering(object.ref()).forEach(cache -> cache.deleted(object));
    }

    /** Reads an object directly, because a cache may be behind on it. */
    public Optional<KubeObject> refresh(KubeObject known) {
        Optional<KubeObject> now = api.get(known.ref());
        if (!known.uid().isEmpty()
                && now.filter(found -> found.uid().equals(known.uid())).isEmpty()) {
            deleted(known);
        }
        now.ifPresent(this::wrote);
        return now;
    }

    /** Stops the caches that nobody has watched or asked for since the last call. */
    public synchronized void sweep() {
        caches.entrySet().removeIf(entry -> {
            if (entry.getValue().isWatched() || unused.add(entry.getKey())) {
                return false;
            }
            unused.remove(entry.getKey());
            entry.getValue().close();
            return true;
        });
    }

    private synchronized List<Cache> covering(Ref ref) {
        return caches.entrySet().stream()
                .filter(entry -> entry.getKey().covers(ref))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        caches.values().forEach(Cache::close);
    }
}
