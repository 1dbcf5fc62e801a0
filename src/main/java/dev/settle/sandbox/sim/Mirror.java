package dev.settle.sandbox.sim;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.cluster.Watch;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The objects of one kind, kept current by a watch. It lists again after any break, until it is stopped. */
final class Mirror {
    private static final long RETRY_MILLIS = 250;

    private final Api api;
    private final Source source;
    private final Map<Ref, KubeObject> objects = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Thread thread = Loop.thread(this::follow);
    private volatile boolean stopped;

    interface Listener {
        void on(KubeObject object, boolean gone);
    }

    Mirror(Api api, Source source) {
        this.api = api;
        this.source = source;
    }

    Source source() {
        return source;
    }

    void listen(Listener listener) {
        listeners.add(listener);
    }

    Optional<KubeObject> get(Ref ref) {
        return Optional.ofNullable(objects.get(ref));
    }

    Collection<KubeObject> all() {
        return objects.values();
    }

    void start() {
        thread.start();
    }

    /** Takes effect when the watch ends, as it does when its CRD or the client goes. */
    void stop() {
        stopped = true;
    }

    private void follow() {
        try {
            while (!stopped) {
                listAndWatch();
                Thread.sleep(RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listAndWatch() {
        try {
            Set<Ref> missing = new HashSet<>(objects.keySet());
            String version = api.list(source, object -> {
                missing.remove(object.ref());
                put(object);
            });
            missing.forEach(ref -> get(ref).ifPresent(this::remove));
            try (Watch watch = api.watch(source, version)) {
                watch.run((type, object) -> {
                    if (type == Watch.Type.DELETED) {
                        remove(object);
                    } else if (type != Watch.Type.BOOKMARK) {
                        put(object);
                    }
                });
            }
        } catch (ApiException e) {
            if (e.isNotFound()) {
                objects.values().forEach(this::remove);
            }
        }
    }

    private void put(KubeObject object) {
        get(object.ref()).filter(old -> !old.uid().equals(object.uid())).ifPresent(this::remove);
        objects.put(object.ref(), object);
        listeners.forEach(listener -> listener.on(object, false));
    }

    private void remove(KubeObject object) {
        objects.remove(object.ref());
        listeners.forEach(listener -> listener.on(object, true));
    }
}
