package dev.settle.bench.stage;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.cluster.Watch;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Hears of every version of some objects from now on. A cache would not do: it merges versions that come quickly. */
public final class Watcher implements AutoCloseable {
    private final Api api;
    private final Source source;
    private final Consumer<KubeObject> listener;
    private String version;
    private volatile Watch watch;
    private volatile boolean closed;
    private volatile RuntimeException failure;

    public Watcher(Api api, Source source, Consumer<KubeObject> listener) {
        this.api = api;
        this.source = source;
        this.listener = listener;
        version = api.list(source, present -> {});
        watch = api.watch(source, version);
        Thread thread = new Thread(this::follow, "watcher");
        thread.setDaemon(true);
        thread.start();
    }

    private void follow() {
        try {
            while (!closed) {
                try {
                    watch.run(this::heard);
                } catch (ApiException e) {
                    // A watch that only broke off is taken up again where it was.
                    if (!closed && !e.isTransient()) {
                        throw e;
                    }
                }
                watch = api.watch(source, version);
            }
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    private void heard(Watch.Type type, KubeObject object) {
        version = object.resourceVersion();
        if (type == Watch.Type.ADDED || type == Watch.Type.MODIFIED) {
            listener.accept(object);
        }
    }

    private void check() {
        if (failure != null) {
            throw new IllegalStateException("lost sight of " + source, failure);
        }
    }

    @Override
    public void close() {
        check();
        closed = true;
        watch.close();
    }

    /** Notes when so many objects of a kind have become Ready. */
    public static final class Count implements AutoCloseable {
        private final Set<String> ready = new HashSet<>();
        private final int wanted;
        private final Watcher watcher;
        private long reachedAt;
        private KubeObject stalled;

        public Count(Api api, Kind kind, int wanted) {
            this.wanted = wanted;
            watcher = new Watcher(api, Source.of(kind).keeping(Fields.of("status.conditions")), this::heard);
        }

        private synchronized void heard(KubeObject object) {
            if (object.is("Stalled")) {
                stalled = object;
            } else if (object.is("Ready") && ready.add(object.uid()) && ready.size() == wanted) {
                reachedAt = System.nanoTime();
            }
        }

        synchronized boolean isReached() {
            watcher.check();
            if (stalled != null) {
                throw new IllegalStateException(stalled + " failed: " + stalled.at("/status"));
            }
            return ready.size() >= wanted;
        }

        synchronized long reachedAt() {
            return reachedAt;
        }

        @Override
        public void close() {
            watcher.close();
        }
    }
}
