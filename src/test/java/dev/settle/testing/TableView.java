package dev.settle.testing;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A view of fixed objects at a fixed time, for testing a reconciler's decisions as a table. */
public final class TableView implements View {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Map<Ref, KubeObject> objects = new HashMap<>();
    private final Map<Query<?>, Object> answers = new HashMap<>();
    private final Map<Effect<?>, Effect.Result<?>> results = new HashMap<>();
    private final Map<Ref, String> refusals = new HashMap<>();
    private final Set<Kind> hidden = new HashSet<>();
    private final Map<List<Object>, KubeObject> kept = new HashMap<>();
    private boolean caching;
    private Instant now = START;

    /** As a cache does, hands out one instance for each version, so that what is derived from it lasts. */
    public TableView caching() {
        caching = true;
        return this;
    }

    /** Adds objects, replacing those of the same name. */
    public TableView with(KubeObject... more) {
        List.of(more).forEach(object -> objects.put(object.ref(), object));
        return this;
    }

    public TableView without(Ref ref) {
        objects.remove(ref);
        return this;
    }

    public TableView at(Instant time) {
        now = time;
        return this;
    }

    public TableView hiding(Kind kind) {
        hidden.add(kind);
        return this;
    }

    public <T> TableView answering(Query<T> query, T answer) {
        answers.put(query, answer);
        return this;
    }

    public <T> TableView after(Effect<T> effect, Effect.Result<T> result) {
        results.put(effect, result);
        return this;
    }

    public TableView refusing(Ref target, String why) {
        refusals.put(target, why);
        return this;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public String systemNamespace() {
        return "settle-system";
    }

    @Override
    public Optional<String> agentImage(KubeObject object) {
        return Optional.of("example.test/settle:1");
    }

    @Override
    public boolean canSee(Source source) {
        return !hidden.contains(source.kind());
    }

    @Override
    public List<KubeObject> list(Source source) {
        if (!canSee(source)) {
            throw new ApiException(403, source + " is forbidden");
        }
        return objects.values().stream()
                .filter(source::holds)
                .map(object -> caching
                        ? kept.computeIfAbsent(
                                List.of(object, source.fields()),
                                key -> source.fields().trim(object))
                        : source.fields().trim(object))
                .sorted(Comparator.comparing(KubeObject::namespace).thenComparing(KubeObject::name))
                .toList();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T ask(Query<T> query) {
        if (answers.containsKey(query)) {
            return (T) answers.get(query);
        } else if (query instanceof Query.Fetch fetch) {
            return (T) Optional.ofNullable(objects.get(fetch.ref()));
        }
        throw new ApiException(404, "the table has no answer to " + query);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Optional<Effect.Result<T>> result(Effect<T> effect) {
        return Optional.ofNullable((Effect.Result<T>) results.get(effect));
    }

    @Override
    public Optional<String> refusal(Ref target) {
        return Optional.ofNullable(refusals.get(target));
    }
}
