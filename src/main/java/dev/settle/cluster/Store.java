package dev.settle.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one source. The watch and our own writes both feed it, in any order, and it never goes back in time:
 * versions of one resource are numbers that grow.
 */
final class Store {
    private final Map<String, KubeObject> objects = new TreeMap<>();
    private final Set<String> indexes = new HashSet<>();
    private final Map<Slice, Map<String, KubeObject>> indexed = new HashMap<>();
    /** UIDs that our own writes took out, and the version up to which the watch's news of them is old. */
    private final Map<String, Long> removed = new HashMap<>();

    private final Consumer<KubeObject> touched;
    private final BiConsumer<KubeObject, Boolean> saw;
    private long seen;

    /** Many passes read the whole, often with no change between them. */
    private @Nullable List<KubeObject> all;

    /**
     * @param touched told of the old and the new version of whatever changes
     * @param saw as {@link Cache.Watcher#saw}
     */
    Store(Consumer<KubeObject> touched, BiConsumer<KubeObject, Boolean> saw) {
        this.touched = touched;
        this.saw = saw;
    }

    static long version(KubeObject object) {
        return Long.parseLong(object.resourceVersion());
    }

    List<KubeObject> read(Slice slice) {
        if (slice.equals(Slice.ALL)) {
            if (all == null) {
                all = List.copyOf(objects.values());
            }
            return all;
        } else if (slice.index().equals(Slice.NAME)) {
            KubeObject found = objects.get(slice.value());
            return found == null ? List.of() : List.of(found);
        }
        if (indexes.add(slice.index())) {
            objects.forEach((key, object) -> index(slice.index(), key, object));
        }
        return List.copyOf(indexed.getOrDefault(slice, Map.of()).values());
    }

    void listed(List<KubeObject> listed, long version) {
        // If etcd was restored from a backup, nothing that we know is newer than this list.
        boolean restored = version < seen;
        if (restored) {
            removed.clear();
        }
        Set<String> uids = new HashSet<>();
        for (KubeObject object : listed) {
            uids.add(object.uid());
            if (restored) {
                set(object.ref(), object);
            } else {
                arrived(object);
            }
        }
        for (KubeObject known : new ArrayList<>(objects.values())) {
            if (!uids.contains(known.uid()) && (restored || version(known) <= version)) {
                set(known.ref(), null);
            }
        }
        removed.keySet().retainAll(uids);
        seen = version;
    }

    void watched(Watch.Type type, KubeObject object) {
        seen = version(object);
        if (type == Watch.Type.DELETED) {
            removed.remove(object.uid());
            if (!knowsNewer(object)) {
                set(object.ref(), null);
            }
        } else if (type != Watch.Type.BOOKMARK) {
            arrived(object);
        }
    }

    /** An object that a request returned. */
    void wrote(KubeObject object) {
        if (version(object) > seen) {
            arrived(object);
        }
    }

    /** An object that left the source at this version. */
    void left(KubeObject object, long version) {
        KubeObject known = objects.get(Slice.key(object.ref()));
        boolean stillHere = known != null && known.uid().equals(object.uid()) && version(known) <= version;
        // Before the first list, that list may be on its way with the object in it.
        if (stillHere || seen == 0) {
            removed.put(object.uid(), version);
        }
        if (stillHere) {
            set(object.ref(), null);
        }
    }

    private void arrived(KubeObject object) {
        if (version(object) > removed.getOrDefault(object.uid(), 0L) && !knowsNewer(object)) {
            KubeObject known = objects.get(Slice.key(object.ref()));
            if (known == null || !known.resourceVersion().equals(object.resourceVersion())) {
                set(object.ref(), object);
            }
        }
    }

    private boolean knowsNewer(KubeObject object) {
        KubeObject known = objects.get(Slice.key(object.ref()));
        return known != null && version(known) > version(object);
    }

    private void set(Ref ref, @Nullable KubeObject object) {
        all = null;
        String key = Slice.key(ref);
        KubeObject old = object == null ? objects.remove(key) : objects.put(key, object);
        if (old != null) {
            for (String index : indexes) {
                indexed.computeIfPresent(Slice.of(index, old), (slice, members) -> {
                    members.remove(key);
                    return members.isEmpty() ? null : members;
                });
            }
            if (object == null || !object.uid().equals(old.uid())) {
                saw.accept(old, true);
            }
            touched.accept(old);
        }
        if (object != null) {
            indexes.forEach(index -> index(index, key, object));
            saw.accept(object, false);
            touched.accept(object);
        }
    }

    private void index(String index, String key, KubeObject object) {
        indexed.computeIfAbsent(Slice.of(index, object), slice -> new TreeMap<>())
                .put(key, object);
    }
}
