package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.testing.FileServer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Manifests for commands to read, and a receiver for the events that they cause. */
final class Scenario implements AutoCloseable {
    static final String EXAMPLES = "examples/executor";
    static final String EXECUTOR = EXAMPLES + "/executor.yaml";

    private final FileServer receiver = new FileServer();
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();

    /** A Test for the Executor in the examples. */
    static String test(String name, String spec) {
        return test(name, Samples.yaml(spec));
    }

    static String test(String name, ObjectNode spec) {
        return document(
                "tests.testkube.io/v3",
                "Test",
                name,
                Json.object("type", "shell/script").setAll(spec));
    }

    static String document(String apiVersion, String kind, String name, JsonNode spec) {
        return "---\n"
                + Json.yaml(Json.object(
                        "apiVersion", apiVersion, "kind", kind, "metadata", Json.object("name", name), "spec", spec));
    }

    /** The statuses in what {@code run -o json} printed, by test. */
    static Map<String, JsonNode> statuses(JsonNode list) {
        Map<String, JsonNode> statuses = new TreeMap<>();
        list.path("items").forEach(run -> statuses.put(run.at("/spec/test/name").asText(), run.path("status")));
        return statuses;
    }

    static String verdict(JsonNode status) {
        return status.at("/latestExecution/executionResult/status").asText() + " "
                + status.path("reason").asText();
    }

    /** A Webhook for starts, ends, and the changes between passing and failing. */
    String webhook() {
        String url = receiver.handle("/", exchange -> {
            events.add(Json.parse(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            FileServer.answer(exchange, 204, new byte[0]);
        });
        List<String> types = List.of(
                "start-test",
                "end-test-success",
                "end-test-failed",
                "end-test-timeout",
                "end-test-aborted",
                "become-test-down",
                "become-test-up");
        return document("executor.testkube.io/v1", "Webhook", "all", Json.object("uri", url, "events", types));
    }

    List<JsonNode> events() {
        return events;
    }

    List<String> eventsOf(String test) {
        return events.stream()
                .filter(event -> event.at("/testExecution/testName").asText().equals(test))
                .map(event -> event.path("type").asText())
                .toList();
    }

    @Override
    public void close() {
        receiver.close();
    }
}
