package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Feature;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;

/** The engine with no end. It drives each kind while the cluster has settle's own CRD for it. */
public final class Continuous implements AutoCloseable {
    private static final Source CRDS = Source.of(Kind.CRD).keeping(Fields.of("status.conditions"));

    private final Engine engine;
    private final ExecutorService crdChanges = Threads.pool("crds", 1);

    private Continuous(Engine engine) {
        this.engine = engine;
    }

    /**
     * @param namespace empty for all. With one, cluster-scoped kinds are left alone
     * @param leading asked before every write
     */
    public static Continuous start(
            Api api,
            List<Feature> features,
            Settings settings,
            String namespace,
            Leases leases,
            BooleanSupplier leading,
            Observer observer) {
        Scope everything = new Scope() {
            @Override
            public boolean includes(KubeObject root) {
                return true;
            }

            @Override
            public boolean isEndless() {
                return true;
            }

            @Override
            public boolean mayWrite() {
                return leading.getAsBoolean();
            }
        };
        Continuous running = new Continuous(
                new Engine(api, new Caches(api, true), features, settings, leases, everything, observer));
        List<Source> kinds = features.stream()
                .flatMap(feature -> feature.reconcilers().stream())
                .map(reconciler -> reconciler.definition().kind())
                .filter(kind -> namespace.isEmpty() || kind.namespaced())
                .map(kind -> Source.of(kind).in(namespace))
                .toList();
        Cache crds = running.engine.caches.of(CRDS);
        crds.subscribeFromStart(changed -> running.crdChanges.execute(() -> running.follow(crds, kinds)));
        running.crdChanges.execute(() -> running.follow(crds, kinds));
        features.forEach(feature -> feature.syncs().forEach(running.engine::run));
        running.engine.start();
        return running;
    }

    private void follow(Cache crds, List<Source> kinds) {
        try {
            for (Source source : kinds) {
                List<KubeObject> crd =
                        crds.read(Slice.named(Kind.CRD.ref("", source.kind().resource())));
                if (crd.stream().anyMatch(found -> found.is("Established") && Crds.isOurs(found))) {
                    engine.watch(source);
                } else {
                    engine.unwatch(source);
                }
            }
        } catch (ApiException e) {
            // The cache tells us again when it can be read.
            engine.observer.skipped("reading the CRDs: " + e.getMessage());
        }
    }

    /** How many objects wait for a worker. */
    public int queueDepth() {
        return engine.queue.depth();
    }

    @Override
    public void close() {
        engine.close();
    }
}
