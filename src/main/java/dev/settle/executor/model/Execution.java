package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Testkube's Execution: what a runner is given, a status keeps and a webhook is sent. Empty values are left out. */
public record Execution(ObjectNode json) {
    private static final int FIELD_BYTES = 8 * 1024;
    private static final List<String> DISPENSABLE =
            List.of("command", "args", "envs", "variables", "variablesFile", "preRunScript", "postRunScript");

    /** What is known of a run before its Test is. */
    public static Execution of(Identity run, String testName) {
        return new Execution(Json.object(
                "id", run.id(),
                "name", testName + "-" + run.number(),
                "number", run.number(),
                "testName", testName,
                "testNamespace", run.namespace(),
                "startTime", run.start(),
                "executionResult", Json.object("status", Standing.QUEUED.word())));
    }

    /** A copy with these fields, apart from the empty ones. */
    public Execution with(ObjectNode fields) {
        ObjectNode copy = Json.object();
        copy.setAll(json);
        return new Execution(copy.setAll(withoutEmpty(fields)));
    }

    public Execution standing(Standing standing) {
        return with(Json.object("executionResult", Json.object("status", standing.word())));
    }

    /** @param result Testkube's ExecutionResult */
    public Execution ended(ObjectNode result, Instant end) {
        // Kubernetes keeps times to the second.
        long seconds = Math.max(0, Duration.between(start().orElse(end), end).toSeconds());
        return with(Json.object(
                "executionResult", withoutEmpty(result),
                "endTime", end,
                "duration", asGoPrints(seconds),
                "durationMs", Math.min(seconds * 1000, Integer.MAX_VALUE)));
    }

    /** Without the fields that are too large for a status or an event. */
    public Execution bounded() {
        ObjectNode copy = Json.object().setAll(json);
        DISPENSABLE.stream().filter(field -> isLarge(copy.path(field))).forEach(copy::remove);
        return new Execution(copy);
    }

    public static boolean isLarge(JsonNode value) {
        return !value.isMissingNode() && Json.size(value) > FIELD_BYTES;
    }

    /** A copy without the top-level fields that Go's {@code omitempty} leaves out. */
    public static ObjectNode withoutEmpty(ObjectNode fields) {
        ObjectNode kept = Json.object();
        fields.properties().stream()
                .filter(field -> !isEmpty(field.getValue()))
                .forEach(field -> kept.set(field.getKey(), field.getValue()));
        return kept;
    }

    private static boolean isEmpty(JsonNode value) {
        return value.isContainerNode() ? value.isEmpty() : value.asText("").isEmpty();
    }

    private static String asGoPrints(long seconds) {
        return (seconds >= 3600 ? seconds / 3600 + "h" : "") + (seconds >= 60 ? seconds / 60 % 60 + "m" : "")
                + seconds % 60 + "s";
    }

    public String id() {
        return json.path("id").asText();
    }

    public int number() {
        return json.path("number").asInt();
    }

    public Optional<Instant> start() {
        return Json.time(json.path("startTime"));
    }

    public Optional<Instant> end() {
        return Json.time(json.path("endTime"));
    }

    public String duration() {
        return json.path("duration").asText();
    }

    public Standing standing() {
        return Standing.of(json.at("/executionResult/status").asText()).orElse(Standing.QUEUED);
    }

    public String output() {
        return json.at("/executionResult/output").asText();
    }

    public String errorMessage() {
        return json.at("/executionResult/errorMessage").asText();
    }

    /** As a Test's status names it. */
    public TestSpec.Latest summary() {
        return new TestSpec.Latest(id(), number(), start().orElse(null), end().orElse(null), standing());
    }
}
