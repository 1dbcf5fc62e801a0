package dev.settle.executor;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Kinds;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a command can see: the objects in its files, and behind those the cluster's, each read at most once. */
public final class Shelf {
    private final Map<Ref, KubeObject> files = new LinkedHashMap<>();
    private final Map<Source, List<KubeObject>> listed = new HashMap<>();
    private final Map<Ref, Optional<KubeObject>> fetched = new HashMap<>();
    private final List<KubeObject> executorsInFiles;
    private final Optional<Api> cluster;

    /** @param cluster empty to see the files alone */
    public Shelf(List<KubeObject> inFiles, Optional<Api> cluster) {
        inFiles.forEach(object -> files.put(object.ref(), object));
        this.executorsInFiles = inFiles(Kinds.EXECUTOR);
        this.cluster = cluster;
    }

    List<KubeObject> inFiles(Kind kind) {
        return files.values().stream()
                .filter(object -> object.kind().equals(kind))
                .toList();
    }

    List<KubeObject> inCluster(Source source) {
        return listed.computeIfAbsent(
                source, wanted -> cluster.map(api -> api.listIfServed(wanted)).orElse(List.of()));
    }

    /** An Executor in the files hides those of the cluster that claim the same type. */
    public Catalog catalog(String namespace) {
        return new Catalog() {
            @Override
            public List<KubeObject> executors() {
                Map<String, KubeObject> byName = new LinkedHashMap<>();
                inCluster(Source.of(Kinds.EXECUTOR).in(namespace)).forEach(found -> byName.put(found.name(), found));
                local().forEach(found -> byName.put(found.name(), found));
                return List.copyOf(byName.values());
            }

            @Override
            public List<KubeObject> serving(String type) {
                List<KubeObject> own = Catalog.serving(local(), type);
                return own.isEmpty() ? Catalog.serving(executors(), type) : own;
            }

            @Override
            public Optional<KubeObject> find(Kind kind, String name) {
                Ref ref = kind.ref(namespace, name);
                return Optional.ofNullable(files.get(ref))
                        .or(() -> fetched.computeIfAbsent(ref, wanted -> cluster.flatMap(api -> api.get(wanted))));
            }

            private List<KubeObject> local() {
                return executorsInFiles.stream()
                        .filter(found -> found.namespace().equals(namespace))
                        .toList();
            }
        };
    }
}
