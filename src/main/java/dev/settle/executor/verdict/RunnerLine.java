package dev.settle.executor.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** One line of a Testkube runner's log. A line that is not the runner's JSON is kept as text. */
public record RunnerLine(Type type, String content, Instant time, JsonNode result) {
    /** In order of how much each says about the verdict. */
    public enum Type {
        TEXT,
        ERROR,
        RESULT
    }

    /** @param runner false for a container executor's line, which is text whatever it looks like */
    public static RunnerLine of(String line, boolean runner) {
        if (line.length() > ShortLines.LIMIT) {
            // None of it is shown: the cut may have left half of a secret, which no mask would know.
            return runner && line.startsWith("{") && !line.startsWith("{\"type\":\"line\"")
                    ? new RunnerLine(
                            Type.ERROR,
                            "the runner printed a line of over 4 MiB, which may hold its result",
                            Instant.MIN,
                            Json.object())
                    : of("(a line of over 4 MiB is left out)", false);
        }
        JsonNode json = runner ? asJson(line) : Json.object();
        if (!json.path("type").isTextual()) {
            return new RunnerLine(Type.TEXT, line, Instant.MIN, Json.object());
        }
        JsonNode result = json.path("result");
        Type type = switch (json.path("type").asText()) {
            case "error" -> Type.ERROR;
            case "result" -> result.path("status").asText("").matches("running|queued") ? Type.TEXT : Type.RESULT;
            default -> Type.TEXT;
        };
        return new RunnerLine(type, json.path("content").asText(""), timeOf(json), result);
    }

    private static JsonNode asJson(String line) {
        try {
            return line.startsWith("{") ? Json.parse(line) : Json.object();
        } catch (IllegalArgumentException e) {
            return Json.object();
        }
    }

    private static Instant timeOf(JsonNode json) {
        try {
            return OffsetDateTime.parse(json.path("time").asText()).toInstant();
        } catch (DateTimeParseException e) {
            return Instant.MIN;
        }
    }

    /** Of this line and one that came after it in the log, the one that decides. */
    RunnerLine or(RunnerLine next) {
        int order = next.type == type ? next.time.compareTo(time) : next.type.compareTo(type);
        return order >= 0 ? next : this;
    }

    /** What people are shown of it; nothing of a bare result. */
    public Optional<String> shown() {
        return content.isEmpty() && result.has("status") ? Optional.empty() : Optional.of(content.stripTrailing());
    }
}
