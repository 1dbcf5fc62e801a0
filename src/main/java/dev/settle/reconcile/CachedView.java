package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import java.util.List;
import java.util.Optional;

/** A view that serves each read from an index of a cache. */
public abstract class CachedView implements View {
    protected abstract List<KubeObject> read(Source source, Slice slice);

    @Override
    public List<KubeObject> list(Source source) {
        return read(source, Slice.ALL);
    }

    @Override
    public Optional<KubeObject> get(Source source, String namespace, String name) {
        return read(source, Slice.named(source.kind().ref(namespace, name))).stream()
                .findFirst();
    }

    @Override
    public List<KubeObject> ownedBy(Source source, KubeObject owner) {
        return read(source, Slice.ownedBy(owner));
    }

    @Override
    public List<KubeObject> where(Source source, String pointer, String value) {
        return read(source, new Slice(pointer, value));
    }
}
