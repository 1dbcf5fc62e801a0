package dev.settle.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.sandbox.sim.ServedKinds;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLParameters;

/**
 * Answers over TLS just enough like an API server for commands to run their usual code, so that an install can record
 * the classes that they load. It checks nothing and its watches stay silent: it is no use for testing.
 */
public final class EchoServer implements AutoCloseable {
    private final Identity identity = Identity.create();
    private final HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final Map<String, JsonNode> objects = new LinkedHashMap<>();
    private long version = 1;

    public EchoServer() throws IOException {
        SandboxNodes.counting(2).forEach(node -> store("/api/v1/nodes/" + node.name(), node.json()));
        server.setHttpsConfigurator(new HttpsConfigurator(identity.tls()) {
            @Override
            public void configure(HttpsParameters connection) {
                // As a real server does, so that the classes of the client's first choice are the ones recorded.
                SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                parameters.setUseCipherSuitesOrder(false);
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", this::answer);
        server.start();
    }

    public String kubeconfig() {
        return ControlPlane.kubeconfig(server.getAddress().getPort(), identity, "none", "default");
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().replaceFirst("/status$", "");
        String query = String.valueOf(exchange.getRequestURI().getQuery());
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        if (query.contains("watch=")) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            return;
        }
        JsonNode answer = objects.get(path);
        if (query.contains("limit=")) {
            List<JsonNode> items = objects.entrySet().stream()
                    .filter(object -> object.getKey().startsWith(path + "/"))
                    .map(Map.Entry::getValue)
                    .toList();
            answer = Json.object("metadata", Map.of("resourceVersion", "" + version), "items", items);
        } else if (exchange.getRequestMethod().equals("DELETE")) {
            objects.remove(path);
        } else if (!body.isEmpty()) {
            ObjectNode sent = Json.parse(body) instanceof ObjectNode whole ? whole : statusIn(Json.parse(body));
            boolean created = exchange.getRequestMethod().equals("POST");
            answer = store(created ? path + "/" + sent.at("/metadata/name").asText() : path, sent);
        }
        byte[] bytes = Json.text(answer == null ? Json.object("message", "not found") : answer)
                .getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(answer == null ? 404 : 200, bytes.length);
        try (exchange) {
            exchange.getResponseBody().write(bytes);
        }
    }

    private static ObjectNode statusIn(JsonNode jsonPatch) {
        JsonNode last = jsonPatch.path(jsonPatch.size() - 1);
        return Json.object("status", last.path("path").asText().equals("/status") ? last.path("value") : null);
    }

    /** Whatever is stored is at once allowed, established and complete. */
    private JsonNode store(String path, ObjectNode sent) {
        JsonNode condition = Json.object(
                "type", path.contains("/jobs/") ? "Complete" : "Established",
                "status", "True",
                "lastTransitionTime", Instant.EPOCH);
        ObjectNode defaults = Json.object(
                "metadata",
                        Json.object(
                                "uid", path,
                                "generation", 1,
                                "creationTimestamp", Instant.now().toString()),
                "status", Json.object("allowed", true, "conditions", List.of(condition)));
        ObjectNode object = merge((ObjectNode) objects.getOrDefault(path, defaults), sent);
        if (sent.has("status") && objects.containsKey(path)) {
            object.set("status", sent.get("status"));
        }
        object.withObjectProperty("metadata").put("resourceVersion", "" + ++version);
        objects.put(path, object);
        ServedKinds.of(new KubeObject(Kind.CRD, object))
                .ifPresent(kind -> objects.computeIfAbsent("/apis/" + kind.apiVersion(), any -> Json.object())
                        .withArrayProperty("resources")
                        .add(Json.object("name", kind.plural(), "kind", kind.name())));
        return object;
    }

    private static ObjectNode merge(ObjectNode into, JsonNode patch) {
        patch.properties().forEach(field -> {
            if (field.getValue().isNull()) {
                into.remove(field.getKey());
            } else if (field.getValue().isObject()) {
                merge(into.withObjectProperty(field.getKey()), field.getValue());
            } else {
                into.set(field.getKey(), field.getValue());
            }
        });
        return into;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
