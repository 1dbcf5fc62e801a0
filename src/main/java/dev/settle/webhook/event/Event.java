package dev.settle.webhook.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Transition;
import dev.settle.text.Prose;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Testkube's event, with {@code work} added: what every feature can say of itself. This is the default payload. */
public record Event(ObjectNode json) {
    /** The most characters of JSON. Past this the largest fields are left out. */
    public static final int MAX_LENGTH = 32 * 1024;

    static final String NO_TIME = "0001-01-01T00:00:00Z";

    private static final int OUTPUT_LENGTH = 8 * 1024;
    private static final int MESSAGE_LENGTH = 2 * 1024;

    /** The events of one transition share an id, and differ in type. */
    public static Event of(Transition transition, String type) {
        boolean started = transition.phase() == Transition.Phase.STARTED;
        ObjectNode execution = isTest(transition) ? execution(transition) : null;
        ObjectNode json = Json.object(
                "id", UUID.nameUUIDFromBytes(transition.id().getBytes(StandardCharsets.UTF_8))
                        .toString(),
                "type", type,
                "resource", Json.REMOVE,
                "resourceId", execution == null
                        ? transition.object().uid()
                        : execution.path("id").asText(),
                "streamTopic",
                "agentevents." + EventTypes.WORK.get(transition.feature()) + (started ? ".start" : ".stop"),
                "testExecution", execution,
                "work", work(transition));
        while (json.toString().length() > MAX_LENGTH) {
            dropLargest(json);
        }
        return new Event(json);
    }

    /** What a Webhook's selector is matched against. */
    public static Map<String, String> labels(Transition transition) {
        KubeObject object = transition.object();
        return isTest(transition) ? Json.strings(object.at("/status/latestExecution/labels")) : object.labels();
    }

    private static boolean isTest(Transition transition) {
        return EventTypes.TEST.equals(EventTypes.WORK.get(transition.feature()));
    }

    private static ObjectNode work(Transition transition) {
        KubeObject object = transition.object();
        String test = isTest(transition) ? object.text("/status/latestExecution/testName") : "";
        String phase = transition.phase().name().toLowerCase(Locale.ROOT);
        String message = head(transition.message());
        String summary = (test.isEmpty() ? object.kind().name() + " " : "Test ")
                + (object.namespace().isEmpty() ? "" : object.namespace() + "/")
                + (test.isEmpty() ? object.name() : test) + " " + phase + (message.isEmpty() ? "" : ": " + message);
        return Json.object(
                "kind", object.kind().name(),
                "namespace", object.namespace(),
                "name", object.name(),
                "labels", labels(transition),
                "phase", phase,
                "reason", head(transition.reason()),
                "message", message,
                "time", transition.time(),
                "summary", summary);
    }

    private static ObjectNode execution(Transition transition) {
        ObjectNode execution = copy(transition.object().at("/status/latestExecution"));
        Stream.of("startTime", "endTime").forEach(time -> execution.putIfAbsent(time, Json.tree(NO_TIME)));
        ObjectNode result = copy(execution.path("executionResult"));
        if (transition.phase() == Transition.Phase.FAILED) {
            EventTypes.verdict(transition).ifPresent(status -> result.put("status", status));
        }
        if (result.has("output")) {
            result.put("output", tail(result.path("output").asText()));
        }
        if (result.has("errorMessage")) {
            result.put("errorMessage", head(result.path("errorMessage").asText()));
        }
        return execution.set("executionResult", result);
    }

    private static ObjectNode copy(JsonNode node) {
        return node instanceof ObjectNode object ? Json.object().setAll(object) : Json.object();
    }

    private static String head(String text) {
        return Prose.head(text, MESSAGE_LENGTH);
    }

    private static String tail(String text) {
        int start = text.length() - OUTPUT_LENGTH;
        return start <= 0
                ? text
                : "..." + text.substring(start + (Character.isLowSurrogate(text.charAt(start)) ? 1 : 0));
    }

    private static void dropLargest(ObjectNode json) {
        record Field(JsonNode parent, String name, int length) {}
        Field largest = List.of("", "/work", "/testExecution", "/testExecution/executionResult").stream()
                .map(json::at)
                .flatMap(parent -> parent.properties().stream()
                        .filter(field -> !List.of("work", "testExecution", "executionResult")
                                .contains(field.getKey()))
                        .map(field -> new Field(
                                parent, field.getKey(), field.toString().length())))
                .max(Comparator.comparingInt(Field::length))
                .orElseThrow();
        ((ObjectNode) largest.parent()).remove(largest.name());
    }

    public String type() {
        return json.path("type").asText();
    }

    /** What it is about, as in {@code shim/spin}. */
    public String subject() {
        return json.at("/work/kind").asText().toLowerCase(Locale.ROOT) + "/"
                + json.at("/work/name").asText();
    }

    /** As Testkube sends it, with a final newline. */
    public String text() {
        return json + "\n";
    }
}
