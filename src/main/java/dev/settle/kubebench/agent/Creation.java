package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Creates the copies of a manifest. What an earlier try of the same step created is taken over. */
final class Creation {
    private static final Set<String> CONFIGURATION = Set.of("ConfigMap", "Secret");

    private final Api api;
    private final TaskScope scope;
    private final Blueprint blueprint;
    private final List<JsonNode> documents;
    private final List<Kind> kinds = new ArrayList<>();
    private final int copies;
    private final Retries retries;

    /** One object as the server stored it, and the document that it comes from. */
    record Created(KubeObject object, int document, int copy) {}

    Creation(Api api, TaskScope scope, Blueprint blueprint, List<JsonNode> documents, int copies, Retries retries) {
        this.api = api;
        this.scope = scope;
        this.blueprint = blueprint;
        this.documents = documents;
        this.copies = copies;
        this.retries = retries;
    }

    List<Created> run() throws IOException {
        for (JsonNode document : documents) {
            String apiVersion = document.path("apiVersion").asText();
            String kind = document.path("kind").asText();
            kinds.add(retries.patiently(() -> api.discovery().kind(apiVersion, kind))
                    .orElseThrow(() -> new IOException(
                            "the cluster does not serve " + kind + " in " + apiVersion + "; nothing was created")));
        }
        // What pods read comes first, so that its name is settled before they refer to it.
        List<Integer> order = IntStream.range(0, documents.size())
                .boxed()
                .sorted(Comparator.comparing(
                        index -> !CONFIGURATION.contains(kinds.get(index).name())))
                .toList();
        List<Created> created = new ArrayList<>();
        for (int copy = 1; copy <= copies; copy++) {
            References references = new References();
            for (int index : copies > 1 ? order : List.<Integer>of()) {
                references.rename(kinds.get(index).name(), blueprint.givenName(index), blueprint.ownName(index, copy));
            }
            for (int index : order) {
                created.add(new Created(create(index, copy, references), index, copy));
            }
        }
        return created;
    }

    private KubeObject create(int index, int copy, References references) throws IOException {
        Kind kind = kinds.get(index);
        String given = blueprint.givenName(index);
        if (copies == 1 && !given.isEmpty()) {
            Optional<KubeObject> asNamed = unlessTaken(blueprint.object(index, copy, kind, given, references));
            if (asNamed.isPresent()) {
                return asNamed.get();
            } else if (!mayRename(kind, given)) {
                throw new IOException(kind.ref("", given) + " already exists and is not this run's;"
                        + " set autoDelete, or put {{workflow.name}} in its name so that runs do not meet");
            }
        }
        String own = blueprint.ownName(index, copy);
        references.rename(kind.name(), given, own);
        return unlessTaken(blueprint.object(index, copy, kind, own, references))
                .orElseThrow(() -> new IOException(kind.ref("", own) + " already exists and is not this run's"));
    }

    /** Anything else, a Service above all, may be known by its name in places that cannot be found. */
    private boolean mayRename(Kind kind, String name) {
        References probe = new References();
        probe.rename(kind.name(), name, name);
        return Workloads.type(kind.group(), kind.name()).isPresent()
                || (CONFIGURATION.contains(kind.name())
                        && documents.stream().anyMatch(document -> probe.follow(document.deepCopy())));
    }

    private Optional<KubeObject> unlessTaken(KubeObject object) throws IOException {
        try {
            return Optional.of(retries.patiently(() -> api.createStrictly(object)));
        } catch (ApiException e) {
            if (!e.isConflict()) {
                throw new IOException(object + " was refused: " + e.getMessage(), e);
            }
            return retries.patiently(() -> api.get(object.ref())).filter(scope::includes);
        }
    }
}
