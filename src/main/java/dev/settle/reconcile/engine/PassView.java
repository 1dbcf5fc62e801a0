package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.CachedView;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Grouping;
import dev.settle.reconcile.Groups;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Requests;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The view of one pass. It notes what was read, which is what must wake the next one. */
final class PassView extends CachedView {
    private static final Duration IMAGE_REFRESH = Duration.ofMinutes(1);

    private final Api api;
    private final Caches caches;
    private final Settings settings;
    private final Memory memory;
    private final Cache.Watcher watcher;
    private final Instant now;
    private final Map<Source, Cache> opened = new HashMap<>();

    final Set<Interest> interests = new HashSet<>();
    final Set<Query<?>> queries = new HashSet<>();
    final Set<Memory.Sorted> sorted = new HashSet<>();
    /** Effects whose result this pass was given. */
    final Set<Effect<?>> resultsSeen = new HashSet<>();

    final Set<Ref> refusalsAsked = new HashSet<>();
    /** Kinds that a plan takes to have no objects, because their CRDs are still to be created. */
    final Set<Kind> unborn = new HashSet<>();

    private @Nullable Instant wakeAt;
    private @Nullable Map<Interest, List<KubeObject>> alreadyRead;

    record Interest(Cache cache, Slice slice) {}

    PassView(Api api, Caches caches, Settings settings, Memory memory, Cache.Watcher watcher) {
        this.api = api;
        this.caches = caches;
        this.settings = settings;
        this.memory = memory;
        this.watcher = watcher;
        this.now = api.now();
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public boolean hasPassed(Instant time) {
        if (time.isAfter(now) && (wakeAt == null || time.isBefore(wakeAt))) {
            wakeAt = time;
        }
        return !time.isAfter(now);
    }

    /** Until the decision is made, the same read gives the same objects, so no two of its parts rest on different facts. */
    <T> T deciding(Supplier<T> decision) {
        alreadyRead = new HashMap<>();
        try {
            return decision.get();
        } finally {
            alreadyRead = null;
        }
    }

    Optional<Instant> wakeAt() {
        return Optional.ofNullable(wakeAt);
    }

    @Override
    public String systemNamespace() {
        return settings.systemNamespace();
    }

    @Override
    public Optional<String> agentImage(KubeObject object) {
        return object.annotation(Requests.AGENT_IMAGE)
                .or(settings::agentImage)
                .or(this::installedImage)
                .or(() -> ReleasedImage.REFERENCE);
    }

    private Optional<String> installedImage() {
        try {
            return ask(new Query.Fetch(settings.installation(), IMAGE_REFRESH))
                    .map(installed -> installed.text("/data/" + Settings.AGENT_IMAGE_KEY))
                    .filter(image -> !image.isEmpty());
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public boolean canSee(Source source) {
        try {
            read(source, Slice.NONE);
            return true;
        } catch (ApiException e) {
            if (e.isForbidden() || e.isNotFound()) {
                return false;
            }
            throw e;
        }
    }

    @Override
    protected List<KubeObject> read(Source source, Slice slice) {
        if (unborn.contains(source.kind())) {
            return List.of();
        }
        Cache cache = opened.computeIfAbsent(source, caches::of);
        Interest interest = new Interest(cache, slice);
        // Subscribed before reading, so that no change falls between the two.
        if (!interests.contains(new Interest(cache, Slice.ALL)) && interests.add(interest)) {
            cache.subscribe(slice, watcher);
        }
        return alreadyRead == null
                ? cache.read(slice)
                : alreadyRead.computeIfAbsent(interest, first -> cache.read(slice));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <G, T> Groups<G, T> grouped(Source source, Grouping<G, T> grouping) {
        Memory.Sorted key = new Memory.Sorted(source, grouping);
        Groups<G, T> known = (Groups<G, T>) memory.groups.get(key);
        if (known != null && sorted.contains(key)) {
            // This pass may still be going through its lists.
            return known;
        }
        List<KubeObject> objects = list(source);
        memory.groups.remove(key);
        Groups<G, T> groups = (known == null ? new Groups<>(grouping) : known).update(objects);
        memory.groups.put(key, groups);
        sorted.add(key);
        return groups;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T ask(Query<T> query) {
        Memory.Answer answer = memory.answers.get(query);
        if (answer == null
                || answer.expires().filter(time -> !time.isAfter(now)).isPresent()) {
            answer = new Memory.Answer(query.ask(api), query.lifetime().map(now::plus));
            memory.answers.put(query, answer);
        }
        queries.add(query);
        answer.expires().ifPresent(this::hasPassed);
        return (T) answer.value();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Optional<Effect.Result<T>> result(Effect<T> effect) {
        Effect.Result<T> result = (Effect.Result<T>) memory.results.get(effect);
        if (result != null) {
            resultsSeen.add(effect);
        }
        return Optional.ofNullable(result);
    }

    @Override
    public Optional<String> refusal(Ref target) {
        refusalsAsked.add(target);
        return memory.refusal(target).filter(cause -> !cause.isDenied()).map(ApiException::getMessage);
    }
}
