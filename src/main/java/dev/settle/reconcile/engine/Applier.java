package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the changes of one pass, with preconditions, and shows each result to the caches. */
final class Applier {
    /** Conflicts in a row after which an object that we cannot see is taken to be someone else's. */
    private static final int CONFLICTS_TOLERATED = 3;

    private final Engine engine;
    private final Api api;
    private final Caches caches;
    private final Memory memory;
    private final PassView view;
    private final BooleanSupplier mayWrite;
    private final Runnable wake;
    private volatile @Nullable ApiException outage;

    enum Result {
        MADE,
        /** Not made, and the next pass will see why. */
        OUTDATED,
        /** Under way, or held back for a while. */
        WAITING
    }

    Applier(Engine engine, Memory memory, PassView view, BooleanSupplier mayWrite, Runnable wake) {
        this.engine = engine;
        this.api = engine.api;
        this.caches = engine.caches;
        this.memory = memory;
        this.view = view;
        this.mayWrite = mayWrite;
        this.wake = wake;
    }

    static Stream<Ref> targets(Change change) {
        return change instanceof Change.InOrder sequence
                ? sequence.changes().stream().flatMap(Applier::targets)
                : target(change).map(KubeObject::ref).stream();
    }

    private static Optional<KubeObject> target(Change change) {
        if (change instanceof Change.Create create) {
            return Optional.of(create.object());
        } else if (change instanceof Change.Patch patch) {
            return Optional.of(patch.target());
        } else if (change instanceof Change.Delete delete) {
            return Optional.of(delete.target());
        }
        return change instanceof Change.Evict evict ? Optional.of(evict.pod()) : Optional.empty();
    }

    /**
     * Returns when each change is made, has failed, or is left running.
     *
     * @throws ApiException if the server is away or overloaded; changes not yet begun are then left out
     */
    List<Result> apply(List<Change> changes) {
        List<CompletableFuture<Result>> started = changes.stream()
                .map(change -> start(change, changes.size() == 1))
                .toList();
        try {
            CompletableFuture.allOf(started.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        if (outage != null) {
            throw outage;
        }
        return started.stream().map(CompletableFuture::join).toList();
    }

    private CompletableFuture<Result> start(Change change, boolean alone) {
        boolean heldBack = !memory.setbacks.isEmpty()
                && targets(change)
                        .flatMap(ref -> memory.setback(ref).stream())
                        .anyMatch(last -> !view.hasPassed(last.retryAt()));
        if (heldBack) {
            return CompletableFuture.completedFuture(Result.WAITING);
        } else if (change instanceof Change.Run run) {
            return CompletableFuture.completedFuture(inBackground(run.effect()));
        }
        return CompletableFuture.supplyAsync(
                () -> make(change, new HashMap<>()), alone ? Runnable::run : engine.writers);
    }

    /** @param versions of the objects that earlier changes of the same sequence wrote */
    private Result make(Change change, Map<Ref, String> versions) {
        if (outage != null || !mayWrite.getAsBoolean()) {
            return Result.OUTDATED;
        } else if (change instanceof Change.InOrder sequence) {
            for (Change part : sequence.changes()) {
                Result result = make(part, versions);
                if (result != Result.MADE) {
                    return result;
                }
            }
            return Result.MADE;
        } else if (change instanceof Change.Run run) {
            return begin(run.effect()) && run(run.effect()) ? Result.MADE : Result.OUTDATED;
        }
        KubeObject target = target(change).orElseThrow();
        try {
            return writeOrExplain(change, target, versions);
        } catch (ApiException e) {
            if (e.isTransient() && !isVerdict(change, e)) {
                outage = e;
            } else {
                memory.setBack(target.ref(), api.now(), Optional.of(e));
            }
            return Result.OUTDATED;
        }
    }

    /** A budget answers an eviction with 429, two budgets with 500, and an admission webhook that is down with 500. */
    private static boolean isVerdict(Change change, ApiException error) {
        return (change instanceof Change.Evict && error.getMessage().matches("(?is).*disruption ?budget.*"))
                || error.getMessage().contains("failed calling webhook");
    }

    private Result writeOrExplain(Change change, KubeObject target, Map<Ref, String> versions) {
        try {
            if (write(change, target, versions)) {
                memory.setbacks.remove(target.ref());
            } else {
                // It changed nothing, so the next pass may well ask for it again.
                memory.setBack(target.ref(), api.now(), Optional.empty());
            }
            return Result.MADE;
        } catch (ApiException e) {
            boolean creating = change instanceof Change.Create;
            boolean replaced = e.code() == 422 && e.getMessage().contains("metadata.uid");
            if (!e.isConflict() && !replaced && (creating || !e.isNotFound())) {
                throw e;
            }
            Optional<KubeObject> now = caches.refresh(target);
            if (creating
                    && memory.setback(target.ref())
                            .filter(last -> last.count() >= CONFLICTS_TOLERATED)
                            .isPresent()) {
                throw e;
            } else if (creating
                    || now.filter(found -> found.resourceVersion().equals(target.resourceVersion()))
                            .isPresent()) {
                memory.setBack(target.ref(), api.now(), Optional.empty());
            }
            boolean removing = change instanceof Change.Delete || change instanceof Change.Evict;
            return removing
                            && now.filter(found -> found.uid().equals(target.uid()))
                                    .isEmpty()
                    ? Result.MADE
                    : Result.OUTDATED;
        }
    }

    /** Whether the write changed anything. */
    private boolean write(Change change, KubeObject target, Map<Ref, String> versions) {
        String version = versions.getOrDefault(target.ref(), target.resourceVersion());
        if (change instanceof Change.Delete delete) {
            api.delete(target.withMetadata("resourceVersion", version), delete.ifUnchanged())
                    .ifPresentOrElse(caches::wrote, () -> caches.deleted(target));
            return !target.terminating();
        } else if (change instanceof Change.Evict) {
            api.evict(target);
            caches.refresh(target);
            return !target.terminating();
        }
        String written = change instanceof Change.Patch patch ? patch(patch, version) : shown(api.create(target));
        versions.put(target.ref(), written);
        return !written.equals(version);
    }

    /** Returns the new version. */
    private String patch(Change.Patch patch, String version) {
        Ref ref = patch.target().ref();
        ObjectNode body = guarded(patch, version);
        if (ref.kind().equals(Kind.NODE) && patch.ifUnchanged() && body.size() == 1) {
            // Most of a node is its list of images, and its labels are written thousands of times.
            JsonNode metadata = api.patchMetadata(ref, body);
            caches.wroteMetadata(ref, version, metadata);
            return metadata.path("resourceVersion").asText();
        }
        return shown(api.patch(ref, patch.subresource(), body));
    }

    private String shown(KubeObject written) {
        caches.wrote(written);
        return written.resourceVersion();
    }

    private static ObjectNode guarded(Change.Patch patch, String version) {
        ObjectNode body = patch.body().deepCopy();
        ObjectNode metadata =
                body.withObjectProperty("metadata").put("uid", patch.target().uid());
        if (patch.ifUnchanged()) {
            metadata.put("resourceVersion", version);
        }
        return body;
    }

    private Result inBackground(Effect<?> effect) {
        if (mayWrite.getAsBoolean() && begin(effect)) {
            engine.effects.execute(() -> {
                run(effect);
                wake.run();
            });
        }
        return Result.WAITING;
    }

    /** An effect that ended after this pass decided is not run again: the next pass gets its result. */
    private boolean begin(Effect<?> effect) {
        synchronized (memory) {
            if (memory.results.containsKey(effect) && !view.resultsSeen.contains(effect)) {
                wake.run();
                return false;
            } else if (!memory.running.add(effect)) {
                return false;
            }
            memory.results.remove(effect);
            return true;
        }
    }

    private <T> boolean run(Effect<T> effect) {
        Effect.Result<T> result;
        try {
            result = new Effect.Result.Done<>(effect.run());
        } catch (IOException | RuntimeException e) {
            result = new Effect.Result.Failed<>(e.getMessage() == null ? e.toString() : e.getMessage());
        }
        synchronized (memory) {
            memory.results.put(effect, result);
            memory.running.remove(effect);
        }
        return result instanceof Effect.Result.Done;
    }
}
