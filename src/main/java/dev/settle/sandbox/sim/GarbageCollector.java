package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** Deletes objects of any kind whose owners are gone, and carries out foreground and orphaning deletions. */
final class GarbageCollector {
    private static final String FOREGROUND = "foregroundDeletion";
    private static final String ORPHAN = "orphan";
    private static final Fields METADATA = Fields.of();
    private static final Fields DEFINITION = Fields.of(
            "spec.group",
            "spec.names",
            "spec.scope",
            "spec.versions.name",
            "spec.versions.served",
            "status.conditions");

    private final Api api;
    private final Loop loop;
    /** By resource name, which for a custom kind is the name of its CRD. */
    private final Map<String, Mirror> mirrors = new ConcurrentHashMap<>();

    private final Map<String, KubeObject> byUid = new HashMap<>();
    private final Map<String, Set<String>> dependentsByUid = new HashMap<>();
    /** Owners that were seen to go, kept while they have dependents: their kind may be gone too. */
    private final Set<String> deleted = new HashSet<>();

    /** @param shared mirrors that others start and stop */
    GarbageCollector(Api api, List<Mirror> shared, ScheduledExecutorService workers) {
        this.api = api;
        this.loop = new Loop(
                workers,
                ref -> Optional.ofNullable(mirrors.get(ref.kind().resource()))
                        .flatMap(mirror -> mirror.get(ref))
                        .ifPresent(this::pass));
        shared.forEach(this::follow);
    }

    void start() {
        Mirror crds = follow(new Mirror(api, Source.of(Kind.CRD).keeping(DEFINITION)));
        crds.listen((crd, gone) -> {
            Optional<Kind> kind = ServedKinds.of(crd).filter(served -> !gone);
            Mirror old = mirrors.get(crd.name());
            if (old != null && !kind.equals(Optional.of(old.source().kind()))) {
                old.stop();
                mirrors.remove(crd.name());
            }
            kind.ifPresent(this::watch);
        });
        ServedKinds.builtIn(api).forEach(this::watch);
        crds.start();
    }

    void stop() {
        mirrors.values().forEach(Mirror::stop);
    }

    Collection<Kind> kinds() {
        return mirrors.values().stream().map(mirror -> mirror.source().kind()).toList();
    }

    private void watch(Kind kind) {
        if (!mirrors.containsKey(kind.resource())) {
            follow(new Mirror(api, Source.of(kind).keeping(METADATA))).start();
        }
    }

    private Mirror follow(Mirror mirror) {
        mirrors.put(mirror.source().kind().resource(), mirror);
        mirror.listen(this::seen);
        return mirror;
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
