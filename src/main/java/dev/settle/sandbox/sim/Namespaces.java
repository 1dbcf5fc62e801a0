package dev.settle.sandbox.sim;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.engine.WorkQueue;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Gives each namespace its default service account, and empties one that is being deleted. */
final class Namespaces {
    private static final Fields METADATA = Fields.of();

    private final Api api;
    private final Supplier<Collection<Kind>> kinds;
    private final Loop loop;

    Namespaces(Api api, Cache namespaces, Supplier<Collection<Kind>> kinds, WorkQueue<Loop.Task> queue) {
        this.api = api;
        this.kinds = kinds;
        this.loop = new Loop(queue, ref -> Loop.get(namespaces, ref).ifPresent(this::pass));
        namespaces.subscribeFromStart(loop);
    }

    void addServiceAccount(String namespace) {
        api.apply(KubeObject.of(Simulation.SERVICE_ACCOUNT.ref(namespace, "default")), false);
    }

    private void pass(KubeObject namespace) {
        if (!namespace.terminating()) {
            addServiceAccount(namespace.name());
        } else if (!namespace.at("/spec/finalizers").isEmpty()) {
            long staying = kinds.get().stream()
                    .filter(Kind::namespaced)
                    .mapToLong(kind -> empty(kind, namespace))
                    .sum();
            if (staying == 0) {
                api.send(
                        "PUT",
                        namespace.ref(),
                        "finalize",
                        namespace
                                .with("spec", Json.object("finalizers", List.of()))
                                .json());
            } else {
                loop.hasPassed(namespace.ref(), Instant.now().plusMillis(250));
            }
        }
    }

    /** Returns how many objects a finalizer or a grace period keeps for now. */
    private long empty(Kind kind, KubeObject namespace) {
        try {
            List<KubeObject> objects =
                    api.list(Source.of(kind).in(namespace.name()).keeping(METADATA));
            if (objects.isEmpty() || isReplaced(namespace)) {
                return 0;
            }
            return objects.stream()
                    .filter(object ->
                            object.terminating() || api.delete(object, false).isPresent())
                    .count();
        } catch (ApiException e) {
            // An object or its whole kind went meanwhile, so look again.
            if (e.isNotFound()) {
                return 1;
            }
            throw e;
        }
    }

    /** A pass can begin from a cache that is behind, and must not empty a new namespace of the same name. */
    private boolean isReplaced(KubeObject namespace) {
        return api.get(namespace.ref())
                .filter(now -> now.uid().equals(namespace.uid()))
                .isEmpty();
    }
}
