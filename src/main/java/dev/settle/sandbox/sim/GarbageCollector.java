package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.engine.WorkQueue;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Deletes objects of any kind whose owners are gone, and carries out foreground and orphaning deletions. */
final class GarbageCollector {
    private static final String FOREGROUND = "foregroundDeletion";
    private static final String ORPHAN = "orphan";
    private static final Fields METADATA = Fields.of();

    private final Api api;
    private final Loop loop;
    /** By resource name, which for a custom kind is the name of its CRD. */
    private final Map<String, Followed> followed = new ConcurrentHashMap<>();

    private final Map<String, KubeObject> byUid = new HashMap<>();
    private final Map<String, Set<String>> dependentsByUid = new HashMap<>();
    /** Owners that were seen to go, kept while they have dependents: their kind may be gone too. */
    private final Set<String> deleted = new HashSet<>();

    private record Followed(Kind kind, Cache objects) {}

    /** @param shared the caches that the other controllers have */
    GarbageCollector(Api api, Map<Kind, Cache> shared, WorkQueue<Loop.Task> queue) {
        this.api = api;
        this.loop = new Loop(
                queue,
                ref -> Optional.ofNullable(followed.get(ref.kind().resource()))
                        .flatMap(kind -> Loop.get(kind.objects(), ref))
                        .ifPresent(this::pass));
        shared.forEach(this::follow);
        Cache crds = follow(Kind.CRD, new Caches(api, true).of(ServedKinds.CRDS));
        crds.subscribeFromStart(new Loop(queue, ref -> defined(ref.name(), Loop.get(crds, ref))));
        ServedKinds.builtIn(api).forEach(this::watch);
    }

    void stop() {
        followed.values().forEach(kind -> kind.objects().close());
    }

    Collection<Kind> kinds() {
        return followed.values().stream().map(Followed::kind).toList();
    }

    private void defined(String resource, Optional<KubeObject> crd) {
        Optional<Kind> kind = crd.flatMap(ServedKinds::of);
        Followed old = followed.get(resource);
        if (old != null && !kind.equals(Optional.of(old.kind()))) {
            old.objects().close();
            followed.remove(resource);
            if (crd.isEmpty()) {
                lost(old.kind());
            }
        }
        kind.ifPresent(this::watch);
    }

    /** Its objects went before the CRD did, but their watch may not have told of it yet. */
    private synchronized void lost(Kind kind) {
        List.copyOf(byUid.values()).stream()
                .filter(object -> object.kind().equals(kind))
                .forEach(object -> seen(object, true));
    }

    private void watch(Kind kind) {
        if (!followed.containsKey(kind.resource())) {
            follow(kind, new Caches(api, true).of(Source.of(kind).keeping(METADATA)));
        }
    }

    private Cache follow(Kind kind, Cache objects) {
        followed.put(kind.resource(), new Followed(kind, objects));
        Listener.to(objects, this::seen);
        return objects;
    }

    private synchronized void seen(KubeObject object, boolean gone) {
        KubeObject old = gone ? byUid.remove(object.uid()) : byUid.put(object.uid(), object);
        Set<String> owners = gone ? Set.of() : ownerUids(object);
        for (String owner : old == null ? Set.<String>of() : ownerUids(old)) {
            Set<String> dependents = dependentsByUid.get(owner);
            if (dependents != null
                    && !owners.contains(owner)
                    && dependents.remove(object.uid())
                    && dependents.isEmpty()) {
                dependentsByUid.remove(owner);
                deleted.remove(owner);
                known(owner).filter(KubeObject::terminating).ifPresent(waiting -> loop.wake(waiting.ref()));
            }
        }
        owners.forEach(owner ->
                dependentsByUid.computeIfAbsent(owner, uid -> new HashSet<>()).add(object.uid()));
        if (gone && dependentsByUid.containsKey(object.uid())) {
            deleted.add(object.uid());
        }
        if (gone || object.terminating()) {
            dependents(object).forEach(dependent -> loop.wake(dependent.ref()));
        }
        if (object.terminating()
                || owners.stream()
                        .anyMatch(owner ->
                                known(owner).map(KubeObject::terminating).orElse(true))) {
            loop.wake(object.ref());
        }
    }

    private void pass(KubeObject object) {
        List<JsonNode> references = Json.items(object.at("/metadata/ownerReferences"));
        List<JsonNode> kept = references.stream()
                .filter(reference -> !isFinalizing(reference, ORPHAN))
                .toList();
        List<String> finalizers = object.finalizers().stream()
                .filter(name -> !name.equals(FOREGROUND) && !name.equals(ORPHAN))
                .toList();
        if (kept.size() < references.size()) {
            replace(object, "ownerReferences", kept);
        } else if (object.terminating()) {
            if (finalizers.size() < object.finalizers().size()
                    && dependents(object).isEmpty()) {
                replace(object, "finalizers", finalizers);
            }
        } else if (!references.isEmpty()
                && references.stream().allMatch(reference -> isGoing(reference, object.namespace()))) {
            // Only the version that was judged: a newer one may have another owner.
            api.delete(object, true);
        }
    }

    private void replace(KubeObject object, String field, List<?> values) {
        api.patch(
                object.ref(),
                "",
                Json.object("metadata", Json.object("resourceVersion", object.resourceVersion(), field, values)));
    }

    private boolean isFinalizing(JsonNode reference, String finalizer) {
        return known(reference.path("uid").asText())
                .filter(owner -> owner.terminating() && owner.finalizers().contains(finalizer))
                .isPresent();
    }

    private boolean isGoing(JsonNode reference, String namespace) {
        String uid = reference.path("uid").asText();
        synchronized (this) {
            if (byUid.containsKey(uid) || deleted.contains(uid)) {
                return deleted.contains(uid) || isFinalizing(reference, FOREGROUND);
            }
        }
        // The owner's watch may only be behind.
        Optional<Ref> owner = api.discovery()
                .kind(
                        reference.path("apiVersion").asText(),
                        reference.path("kind").asText())
                .filter(kind -> !kind.namespaced() || !namespace.isEmpty())
                .map(kind -> kind.ref(namespace, reference.path("name").asText()));
        return owner.isPresent()
                && api.get(owner.get()).filter(found -> found.uid().equals(uid)).isEmpty();
    }

    private synchronized Optional<KubeObject> known(String uid) {
        return Optional.ofNullable(byUid.get(uid));
    }

    private synchronized List<KubeObject> dependents(KubeObject owner) {
        return dependentsByUid.getOrDefault(owner.uid(), Set.of()).stream()
                .flatMap(uid -> known(uid).stream())
                .toList();
    }

    private static Set<String> ownerUids(KubeObject object) {
        return Set.copyOf(object.at("/metadata/ownerReferences").findValuesAsText("uid"));
    }
}
