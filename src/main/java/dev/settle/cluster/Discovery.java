package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Which kinds a cluster serves. Each document is remembered for a few seconds, so a burst of questions is cheap. */
public final class Discovery {
    private static final Duration MEMORY = Duration.ofSeconds(10);

    private final Api api;
    private final Map<String, Document> documents = new ConcurrentHashMap<>();

    private record Document(JsonNode json, Instant read) {}

    Discovery(Api api) {
        this.api = api;
    }

    static String root(String apiVersion) {
        return (apiVersion.contains("/") ? "apis/" : "api/") + apiVersion;
    }

    /** The kind that a manifest's {@code apiVersion} and {@code kind} name, if it is served. */
    public Optional<Kind> kind(String apiVersion, String name) {
        if (!apiVersion.matches("([a-z0-9][-a-z0-9.]*/)?[a-z0-9]+")) {
            return Optional.empty();
        }
        int slash = apiVersion.indexOf('/');
        return Json.items(document("/" + root(apiVersion)).path("resources")).stream()
                .filter(served -> served.path("kind").asText().equals(name)
                        && !served.path("name").asText().contains("/"))
                .findFirst()
                .map(served -> new Kind(
                        apiVersion.substring(0, Math.max(slash, 0)),
                        apiVersion.substring(slash + 1),
                        name,
                        served.path("name").asText(),
                        served.path("namespaced").asBoolean()));
    }

    /** A group's kind, at the version that the server likes best. */
    public Optional<Kind> preferred(String group, String name) {
        if (group.isEmpty()) {
            return kind("v1", name);
        }
        return Json.items(document("/apis").path("groups")).stream()
                .filter(served -> served.path("name").asText().equals(group))
                .flatMap(served -> Json.items(served.path("versions")).stream())
                .flatMap(version -> kind(version.path("groupVersion").asText(), name).stream())
                .findFirst();
    }

    /** Forgets what was read, after a CRD was created. */
    public void forget() {
        documents.clear();
    }

    private JsonNode document(String path) {
        Document known = documents.get(path);
        if (known == null || known.read().plus(MEMORY).isBefore(Instant.now())) {
            known = new Document(read(path), Instant.now());
            documents.put(path, known);
        }
        return known.json();
    }

    private JsonNode read(String path) {
        try {
            return api.getJson(path);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Json.object();
            }
            throw e;
        }
    }
}
