package dev.settle.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The objects in the user's files that are not of settle's kinds. They are server-side applied, as kubectl would. */
final class OtherObjects {
    private final Api api;
    private final List<Located> objects = new ArrayList<>();
    private final Set<Ref> refs = new HashSet<>();

    private record Located(KubeObject object, String location) {}

    OtherObjects(Session session, List<Document> documents) {
        this.api = session.api();
        for (Document document : documents) {
            Kind kind = api.discovery()
                    .kind(document.apiVersion(), document.kind())
                    .orElseThrow(() -> new BadInputException(document.location("kind") + ": the cluster does not serve "
                            + document.kind() + " in " + document.apiVersion() + "; install its CRD first"));
            KubeObject object = new KubeObject(kind, (ObjectNode) document.json());
            objects.add(new Located(
                    kind.namespaced() && object.namespace().isEmpty()
                            ? object.withMetadata("namespace", session.namespace())
                            : object,
                    document.location()));
        }
        objects.forEach(located -> refs.add(located.object().ref()));
        objects.sort(Comparator.comparing(located -> !located.object().kind().equals(Kind.NAMESPACE)));
    }

    List<KubeObject> all() {
        return objects.stream().map(Located::object).toList();
    }

    /** Has the server check each one, and says what applying it would do. */
    List<Plan.Entry> rehearse() {
        return Concurrently.map(objects, located -> {
            KubeObject object = located.object();
            Optional<KubeObject> stored = api.get(object.ref());
            Optional<KubeObject> result = rehearse(object, located.location());
            boolean same = stored.isPresent()
                    && result.isPresent()
                    && Json.same(stored.get().json(), result.get().json());
            String action = stored.isEmpty() ? "create" : same ? "unchanged" : "update";
            return Plan.Entry.of(object.ref(), action, !same, List.of());
        });
    }

    /** Empty if its namespace is among these objects and does not exist yet, so that the server cannot say. */
    Optional<KubeObject> rehearse(KubeObject object, String location) {
        try {
            return Optional.of(apply(api, object, location, true));
        } catch (BadInputException e) {
            boolean inNewNamespace = e.getCause() instanceof ApiException cause
                    && cause.isNotFound()
                    && refs.contains(Kind.NAMESPACE.ref("", object.namespace()));
            if (inNewNamespace) {
                return Optional.empty();
            }
            throw e;
        }
    }

    List<KubeObject> apply() {
        return objects.stream()
                .map(located -> apply(api, located.object(), located.location(), false))
                .toList();
    }

    /** A refusal of the object itself is bad input, and names where it came from. */
    static KubeObject apply(Api api, KubeObject object, String location, boolean dryRun) {
        return Retries.of(() -> applyOnce(api, object, location, dryRun));
    }

    private static KubeObject applyOnce(Api api, KubeObject object, String location, boolean dryRun) {
        try {
            return api.apply(object, dryRun);
        } catch (ApiException e) {
            // A field that the kind does not have is answered with 500.
            if (e.isDenied() || (e.isTransient() && !e.getMessage().contains("typed patch object"))) {
                throw e;
            }
            throw new BadInputException(location + ": " + object + " was refused: " + e.getMessage(), e);
        }
    }
}
