package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** Go's values, held in JSON trees. The nodes made here are for templates only, and cannot be written as JSON. */
public final class Values {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private record GoMap(JsonNode entries, JsonNode zero) {}

    private record Struct(JsonNode fields, JsonNode json) {}

    private Values() {}

    /** A map, such as labels. Unlike a struct it may be empty, ranged over, and asked for a key that it lacks. */
    public static JsonNode map(JsonNode entries) {
        return map(entries, TextNode.valueOf(""));
    }

    /** @param zero what {@code index} gives for a key that the map lacks */
    public static JsonNode map(JsonNode entries, JsonNode zero) {
        Map<String, JsonNode> sorted = new TreeMap<>();
        entries.properties().forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return new POJONode(new GoMap(new ObjectNode(NODES, sorted), zero));
    }

    /** A struct whose fields have Go's names, and for which {@code toJson} gives other JSON. */
    public static JsonNode struct(ObjectNode fields, JsonNode json) {
        return new POJONode(new Struct(fields, json));
    }

    /** A {@code time.Time}, which prints like {@code 2024-01-02 03:04:05.678 +0000 UTC}. */
    public static JsonNode time(Instant time) {
        return new POJONode(time);
    }

    private static Object inside(JsonNode value) {
        return value instanceof POJONode wrapper ? wrapper.getPojo() : value;
    }

    static boolean isMap(JsonNode value) {
        return inside(value) instanceof GoMap;
    }

    static boolean isNil(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    /** A map's entries or a struct's fields as a JSON object. Any other value is itself. */
    static JsonNode content(JsonNode value) {
        Object inside = inside(value);
        if (inside instanceof GoMap map) {
            return map.entries();
        }
        return inside instanceof Struct struct ? struct.fields() : value;
    }

    /** What {@code index} gives for a key that is not there. */
    static JsonNode zero(JsonNode value) {
        return inside(value) instanceof GoMap map ? map.zero() : TextNode.valueOf("");
    }

    /** @param owner what to call the value in a message */
    static JsonNode field(JsonNode value, String owner, String name) {
        JsonNode content = content(value);
        if (content.has(name) || isMap(value) || value.isMissingNode()) {
            return content.path(name);
        } else if (value.isNull()) {
            throw new Fault(owner + " is absent, so it has no field " + name);
        } else if (!content.isObject()) {
            throw new Fault(owner + " is " + kind(value) + ", so it has no field " + name);
        }
        String known =
                content.properties().stream().map(Map.Entry::getKey).sorted().collect(Collectors.joining(", "));
        throw new Fault("there is no field " + name + "; " + owner + " has " + known);
    }

    /** What {@code range} visits: each index or key with its value. */
    static List<Map.Entry<JsonNode, JsonNode>> entries(JsonNode value) {
        List<Map.Entry<JsonNode, JsonNode>> entries = new ArrayList<>();
        if (value.isArray()) {
            value.forEach(item -> entries.add(Map.entry(IntNode.valueOf(entries.size()), item)));
        } else if (isMap(value)) {
            content(value)
                    .properties()
                    .forEach(entry -> entries.add(Map.entry(TextNode.valueOf(entry.getKey()), entry.getValue())));
        } else if (!isNil(value)) {
            throw new Fault("range needs a list or a map, not " + kind(value));
        }
        return entries;
    }

    /** The first value of a list or map; missing if there is none. */
    static JsonNode anyElement(JsonNode value) {
        boolean has = (value.isArray() || isMap(value)) && !content(value).isEmpty();
        return has ? content(value).elements().next() : MissingNode.getInstance();
    }

    static boolean isTrue(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> value.booleanValue();
            case NUMBER -> value.doubleValue() != 0;
            case STRING -> !value.textValue().isEmpty();
            case ARRAY -> !value.isEmpty();
            case NULL, MISSING -> false;
            default -> !isMap(value) || !content(value).isEmpty();
        };
    }

    static String kind(JsonNode value) {
        return switch (value.getNodeType()) {
            case BOOLEAN -> "a boolean";
            case NUMBER -> "a number";
            case STRING -> "a string";
            case ARRAY -> "a list";
            case NULL, MISSING -> "nil";
            default -> isMap(value) ? "a map" : inside(value) instanceof Instant ? "a time" : "a struct";
        };
    }

    /** As Go's {@code %v}. */
    static String text(JsonNode value) {
        JsonNode content = content(value);
        if (isNil(value)) {
            return "<nil>";
        } else if (inside(value) instanceof Instant time) {
            return GoText.time(time);
        } else if (isMap(value)) {
            return content.properties().stream()
                    .map(entry -> entry.getKey() + ":" + text(entry.getValue()))
                    .collect(Collectors.joining(" ", "map[", "]"));
        } else if (content.isContainerNode()) {
            String items = StreamSupport.stream(content.spliterator(), false)
                    .map(Values::text)
                    .collect(Collectors.joining(" "));
            return content.isArray() ? "[" + items + "]" : "{" + items + "}";
        }
        return value.isFloatingPointNumber() ? GoText.decimal(value.doubleValue()) : value.asText();
    }

    /** The value as plain JSON. */
    static JsonNode json(JsonNode value) {
        Object inside = inside(value);
        if (inside instanceof Struct struct) {
            return struct.json();
        } else if (inside instanceof Instant time) {
            return TextNode.valueOf(time.toString());
        } else if (value.isArray()) {
            return NODES.arrayNode()
                    .addAll(StreamSupport.stream(value.spliterator(), false)
                            .map(Values::json)
                            .toList());
        } else if (content(value).isObject()) {
            ObjectNode object = NODES.objectNode();
            content(value).properties().forEach(entry -> object.set(entry.getKey(), json(entry.getValue())));
            return object;
        }
        return value.isMissingNode() ? NODES.nullNode() : value;
    }
}
