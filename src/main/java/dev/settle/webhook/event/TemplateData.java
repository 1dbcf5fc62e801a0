package dev.settle.webhook.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.template.Values;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An event as a template sees it: with Go's field names, and zero values for what its JSON leaves out. */
public final class TemplateData {
    private static final JsonNode EVENT =
            Samples.of("end-test", "default", Instant.EPOCH).json();

    /** Every field, with a value of its type. Null is for executions that settle never has. */
    private static final JsonNode SHAPE = EVENT.<ObjectNode>deepCopy()
            .put("clusterName", "")
            .putNull("testSuiteExecution")
            .putNull("testWorkflowExecution");

    /** Data in which no field that settle can fill is absent. */
    public static final JsonNode COMPLETE = of(new Event((ObjectNode) EVENT), Map.of());

    private TemplateData() {}

    public static JsonNode of(Event event, Map<String, String> config) {
        return Values.struct(fields(SHAPE, event.json()).setAll(extras(event.json(), config)), event.json());
    }

    /** What only templates have. The addresses belong to Testkube's dashboard, and are empty without it. */
    private static ObjectNode extras(JsonNode event, Map<String, String> config) {
        JsonNode work = event.path("work");
        String kubectl = "kubectl"
                + (work.path("namespace").asText().isEmpty()
                        ? ""
                        : " -n " + work.path("namespace").asText());
        return Json.object(
                "Config", Values.map(Json.tree(config)),
                "ExecutionCommand", kubectl + " describe " + new Event((ObjectNode) event).subject(),
                "LogsCommand",
                        event.has("testExecution")
                                ? kubectl + " logs job/"
                                        + event.path("resourceId").asText()
                                : "",
                "ArtifactCommand", "",
                "ExecutionURL", "",
                "LogsURL", "",
                "ArtifactURL", "");
    }

    private static ObjectNode fields(JsonNode shape, JsonNode value) {
        ObjectNode fields = Json.object();
        for (Map.Entry<String, JsonNode> field : shape.properties()) {
            String key = field.getKey();
            fields.set(
                    goName(key),
                    key.endsWith("Time") ? time(value.path(key)) : convert(field.getValue(), value.path(key)));
        }
        return fields;
    }

    private static JsonNode convert(JsonNode shape, JsonNode value) {
        if (shape.has(Samples.ANY_KEY)) {
            JsonNode element = shape.path(Samples.ANY_KEY);
            ObjectNode entries = Json.object();
            value.properties().forEach(entry -> entries.set(entry.getKey(), convert(element, entry.getValue())));
            return Values.map(entries, convert(element, Json.object()));
        }
        return switch (shape.getNodeType()) {
            case OBJECT -> value.isObject() ? Values.struct(fields(shape, value), value) : Json.REMOVE;
            case ARRAY ->
                Json.array(Json.items(value).stream()
                        .map(item -> convert(shape.path(0), item))
                        .toList());
            case NUMBER -> value.isNumber() ? value : Json.tree(0);
            case STRING -> Json.tree(value.asText(""));
            default -> Json.REMOVE;
        };
    }

    private static JsonNode time(JsonNode text) {
        try {
            return Values.time(Instant.parse(text.asText(Event.NO_TIME)));
        } catch (DateTimeParseException e) {
            return Json.tree(text.asText());
        }
    }

    private static String goName(String key) {
        return switch (key) {
            case "type" -> "Type_";
            case "args_mode" -> "ArgsMode";
            default -> Character.toUpperCase(key.charAt(0)) + key.substring(1);
        };
    }

    /** The path of every field. In a path, {@code []} stands for an element of a list and {@code KEY} for a map's key. */
    public static List<String> paths() {
        List<String> paths = new ArrayList<>();
        collect("", SHAPE, paths);
        extras(EVENT, Map.of())
                .properties()
                .forEach(extra -> paths.add("." + extra.getKey().replace("Config", "Config.KEY")));
        return paths;
    }

    private static void collect(String path, JsonNode shape, List<String> paths) {
        if (shape.has(Samples.ANY_KEY)) {
            collect(path + ".KEY", shape.path(Samples.ANY_KEY), paths);
        } else if (shape.isArray()) {
            collect(path + "[]", shape.path(0), paths);
        } else if (shape.isObject()) {
            shape.properties().forEach(field -> collect(path + "." + goName(field.getKey()), field.getValue(), paths));
        } else if (!shape.isNull()) {
            paths.add(path);
        }
    }
}
