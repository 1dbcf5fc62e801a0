package dev.settle.executor;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Kinds;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One namespace of a cluster. Nothing outside it is read, so {@code serve} lends nobody its rights. */
public record ViewCatalog(View view, String namespace) implements Catalog {
    private static final Duration REFRESH = Duration.ofSeconds(30);

    @Override
    public List<KubeObject> executors() {
        return view.list(Source.of(Kinds.EXECUTOR).in(namespace));
    }

    @Override
    public Optional<KubeObject> find(Kind kind, String name) {
        return kind.equals(Kinds.TEST)
                ? view.get(Source.of(kind).in(namespace), name)
                : view.ask(new Query.Fetch(kind.ref(namespace, name), REFRESH));
    }
}
