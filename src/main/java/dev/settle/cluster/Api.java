package dev.settle.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The Kubernetes verbs. Each blocks, makes no hidden retry, and throws {@link ApiException} when it fails. */
public final class Api implements AutoCloseable {
    private static final String JSON = "application/json";
    private static final String MERGE = "application/merge-patch+json";
    private static final String PAGE = "1000";
    private static final String STRICT = "Strict";

    /** By default the server also looks for unknown fields, only to send warnings that nobody here reads. */
    private static final String LENIENT = "Ignore";

    private final Transport transport;
    private final Connection connection;
    private final Discovery discovery = new Discovery(this);

    public Api(Connection connection) {
        this.connection = connection;
        this.transport = new Transport(connection);
    }

    public Connection connection() {
        return connection;
    }

    public Discovery discovery() {
        return discovery;
    }

    /** The server's time, so that a laptop with a wrong clock still reads timestamps correctly. */
    public Instant now() {
        return transport.now();
    }

    /** How long the quickest request so far took, which is about the way there and back. Zero before the first. */
    public Duration distance() {
        return transport.distance();
    }

    public Optional<KubeObject> get(Ref ref) {
        try {
            return Optional.of(object(ref.kind(), "GET", url(ref, ""), JSON, null));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A document that is not an object, such as {@code /version}. */
    public JsonNode getJson(String path) {
        return transport.send("GET", connection.server().newBuilder().addPathSegments(path.substring(1)), JSON, null);
    }

    public List<KubeObject> list(Source source) {
        List<KubeObject> objects = new ArrayList<>();
        list(source, objects::add);
        return objects;
    }

    /** None if the kind is not served, as before its CRD is created. */
    public List<KubeObject> listIfServed(Source source) {
        try {
            return list(source);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    /** Hands over each object as it is parsed, page by page, and returns the version that the list was made at. */
    public String list(Source source, Consumer<KubeObject> each) {
        JsonNode page = Json.object();
        do {
            HttpUrl.Builder url = url(source).addQueryParameter("limit", PAGE);
            if (page.has("continue")) {
                url.addQueryParameter("continue", page.path("continue").asText());
            }
            page = transport.read(url, in -> readPage(Json.parser(in), source, each));
        } while (!page.path("continue").asText().isEmpty());
        return page.path("resourceVersion").asText();
    }

    private static JsonNode readPage(JsonParser in, Source source, Consumer<KubeObject> each) throws IOException {
        JsonNode metadata = Json.object();
        in.nextToken();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            if (in.nextToken() == JsonToken.START_ARRAY && name.equals("items")) {
                JsonNode item = Json.object();
                while (in.nextToken() == JsonToken.START_OBJECT) {
                    item = source.fields().read(in, item);
                    each.accept(new KubeObject(source.kind(), (ObjectNode) item));
                }
            } else if (name.equals("metadata")) {
                metadata = Fields.ALL.read(in);
            } else {
                in.skipChildren();
            }
        }
        return metadata;
    }

    /** Opens a watch for what happens after a version. */
    public Watch watch(Source source, String afterVersion) {
        HttpUrl.Builder url = url(source)
                .addQueryParameter("watch", "true")
                .addQueryParameter("allowWatchBookmarks", "true")
                .addQueryParameter("resourceVersion", afterVersion);
        return new Watch(source, transport, transport.watch(url));
    }

    /** A field that the server does not know is dropped, so that settle's own objects suit older servers too. */
    public KubeObject create(KubeObject object) {
        return create(object, LENIENT);
    }

    /** For a user's object: a field that the server does not know is refused. */
    public KubeObject createStrictly(KubeObject object) {
        return create(object, STRICT);
    }

    private KubeObject create(KubeObject object, String validation) {
        HttpUrl.Builder url = writing(url(object.kind(), object.namespace()), validation);
        return object(object.kind(), "POST", url, JSON, object.json());
    }

    /** Server-side apply, taking over the fields that it names. Unknown fields are refused. */
    public KubeObject apply(KubeObject object, boolean dryRun) {
        HttpUrl.Builder url = writing(url(object.ref(), ""), STRICT).addQueryParameter("force", "true");
        if (dryRun) {
            url.addQueryParameter("dryRun", "All");
        }
        return object(object.kind(), "PATCH", url, "application/apply-patch+yaml", object.json());
    }

    /**
     * A JSON merge patch for an object, or a JSON patch for an array.
     *
     * @param subresource such as {@code status}, or empty
     */
    public KubeObject patch(Ref ref, String subresource, JsonNode patch) {
        String type = patch.isArray() ? "application/json-patch+json" : MERGE;
        return object(ref.kind(), "PATCH", writing(ref, subresource), type, patch);
    }

    /** A merge patch that the server answers with the new metadata alone, which for a node is a small part. */
    public JsonNode patchMetadata(Ref ref, JsonNode patch) {
        return transport
                .send("PATCH", writing(ref, ""), MERGE, patch, Transport.METADATA_ONLY)
                .path("metadata");
    }

    /** Replaces an object, if it is still at the version that it names. */
    public KubeObject update(KubeObject object) {
        return object(object.kind(), "PUT", writing(object.ref(), ""), JSON, object.json());
    }

    /**
     * Deletes this very object, by its UID, and its dependents in the background.
     *
     * @param ifUnchanged also require the version that was read
     * @return the object, if finalizers or a grace period keep it for now
     */
    public Optional<KubeObject> delete(KubeObject object, boolean ifUnchanged) {
        ObjectNode options = Json.object(
                "propagationPolicy", "Background",
                "preconditions",
                Json.object("uid", object.uid(), "resourceVersion", ifUnchanged ? object.resourceVersion() : null));
        KubeObject answer = object(object.kind(), "DELETE", url(object.ref(), ""), JSON, options);
        boolean stays = !answer.finalizers().isEmpty()
                || answer.at("/metadata/deletionGracePeriodSeconds").asLong() > 0;
        return answer.terminating() && stays ? Optional.of(answer) : Optional.empty();
    }

    /** As {@link #delete}, where it is no matter that the object has gone, or that another has taken its name. */
    public Optional<KubeObject> deleteIfPresent(KubeObject object) {
        try {
            return delete(object, false);
        } catch (ApiException e) {
            if (e.isNotFound() || e.isConflict()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Evicts this very pod. A disruption budget refuses with 429. */
    public void evict(KubeObject pod) {
        ObjectNode eviction = Json.object(
                "apiVersion", "policy/v1",
                "kind", "Eviction",
                "metadata", Json.object("name", pod.name(), "namespace", pod.namespace()),
                "deleteOptions", Json.object("preconditions", Json.object("uid", pod.uid())));
        transport.send("POST", url(pod.ref(), "eviction"), JSON, eviction);
    }

    /** A request that no other method makes, such as one for a service account's token. */
    public JsonNode send(String method, Ref ref, String subresource, JsonNode body) {
        return transport.send(method, url(ref, subresource), JSON, body);
    }

    /**
     * Opens a pod's log; the caller closes it.
     *
     * @param options the API's parameters, such as {@code container}, {@code tailLines} and {@code follow}
     */
    public BufferedReader log(Ref pod, Map<String, String> options) {
        HttpUrl.Builder url = url(pod, "log");
        options.forEach(url::addQueryParameter);
        return new BufferedReader(new InputStreamReader(transport.open(transport.stream(url)), StandardCharsets.UTF_8));
    }

    private KubeObject object(Kind kind, String method, HttpUrl.Builder url, String type, @Nullable JsonNode body) {
        return new KubeObject(kind, (ObjectNode) transport.send(method, url, type, body));
    }

    private HttpUrl.Builder writing(Ref ref, String subresource) {
        return writing(url(ref, subresource), LENIENT);
    }

    private static HttpUrl.Builder writing(HttpUrl.Builder url, String validation) {
        return url.addQueryParameter("fieldManager", "settle").addQueryParameter("fieldValidation", validation);
    }

    private HttpUrl.Builder url(Ref ref, String subresource) {
        // Such a name would address the collection instead of one object.
        if (List.of("", ".", "..").contains(ref.name())) {
            throw new BadInputException(
                    "\"" + ref.name() + "\" is not the name of a " + ref.kind().name());
        }
        HttpUrl.Builder url = url(ref.kind(), ref.namespace()).addPathSegment(ref.name());
        return subresource.isEmpty() ? url : url.addPathSegment(subresource);
    }

    private HttpUrl.Builder url(Source source) {
        HttpUrl.Builder url = url(source.kind(), source.namespace());
        if (!source.labels().terms().isEmpty()) {
            url.addQueryParameter("labelSelector", source.labels().toString());
        }
        if (!source.where().terms().isEmpty()) {
            url.addQueryParameter("fieldSelector", source.where().toString());
        }
        return url;
    }

    private HttpUrl.Builder url(Kind kind, String namespace) {
        HttpUrl.Builder url = connection.server().newBuilder().addPathSegments(Discovery.root(kind.apiVersion()));
        if (!namespace.isEmpty()) {
            url.addPathSegment("namespaces").addPathSegment(namespace);
        }
        return url.addPathSegment(kind.plural());
    }

    @Override
    public void close() {
        transport.close();
    }
}
