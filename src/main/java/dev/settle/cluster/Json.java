package dev.settle.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Building, binding and printing JSON trees. */
public final class Json {
    /** In a merge patch, removes the field. */
    public static final JsonNode REMOVE = NullNode.getInstance();

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Json() {}

    /** An object of alternating names and values. A pair whose value is null is left out. */
    public static ObjectNode object(@Nullable Object... pairs) {
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < pairs.length; i += 2) {
            Object value = pairs[i + 1];
            if (value != null) {
                object.set(String.valueOf(pairs[i]), tree(value));
            }
        }
        return object;
    }

    public static ArrayNode array(Iterable<?> values) {
        ArrayNode array = NODES.arrayNode();
        values.forEach(value -> array.add(tree(value)));
        return array;
    }

    /** Any value as a tree. Trees are shared, not copied. */
    public static JsonNode tree(Object value) {
        if (value instanceof JsonNode node) {
            return node;
        } else if (value instanceof String text) {
            return NODES.textNode(text);
        } else if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        } else if (value instanceof Integer number) {
            return NODES.numberNode(number);
        } else if (value instanceof KubeObject object) {
            return object.json();
        } else if (value instanceof List<?> list) {
            return array(list);
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode object = NODES.objectNode();
            map.forEach((key, entry) -> object.set(key.toString(), tree(entry)));
            return object;
        }
        return Mappers.JSON.valueToTree(value);
    }

    /**
     * Binds a tree to a record. Unknown fields are ignored, absent lists and maps are empty, and an absent tree is
     * an empty object.
     *
     * @throws IllegalArgumentException if a value has the wrong type
     */
    public static <T> T bind(JsonNode node, Class<T> type) {
        return Mappers.JSON.convertValue(node.isMissingNode() || node.isNull() ? object() : node, type);
    }

    /** @throws IllegalArgumentException if the text is not JSON */
    public static JsonNode parse(String text) {
        try {
            return Mappers.JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not JSON: " + e.getOriginalMessage(), e);
        }
    }

    static JsonParser parser(InputStream in) throws IOException {
        return Mappers.JSON.createParser(in);
    }

    public static String text(Object value) {
        try {
            return Mappers.JSON.writeValueAsString(value instanceof KubeObject object ? object.json() : value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] bytes(JsonNode tree) {
        try {
            return Mappers.JSON.writeValueAsBytes(tree);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How many bytes the API server stores for it, which is six for each of {@code <>&}. */
    public static int size(Object value) {
        String text = text(value);
        long escaped =
                text.chars().filter(c -> c == '<' || c == '>' || c == '&').count();
        return Math.toIntExact(text.getBytes(StandardCharsets.UTF_8).length + 5 * escaped);
    }

    /** Indented, with a final newline. */
    public static String pretty(Object value) {
        return Mappers.pretty(tree(value));
    }

    public static String yaml(Object value) {
        return Mappers.Yaml.write(tree(value));
    }

    /** A copy without the fields that are null, at any depth. */
    public static JsonNode withoutNulls(JsonNode tree) {
        JsonNode copy = tree.deepCopy();
        removeNulls(copy);
        return copy;
    }

    private static void removeNulls(JsonNode tree) {
        if (tree instanceof ObjectNode object) {
            object.removeIf(JsonNode::isNull);
        }
        tree.forEach(Json::removeNulls);
    }

    /** The elements of an array; none if it is absent. */
    public static List<JsonNode> items(JsonNode array) {
        List<JsonNode> items = new ArrayList<>(array.size());
        array.forEach(items::add);
        return items;
    }

    /** An object of strings, such as labels; empty if it is absent. */
    public static Map<String, String> strings(JsonNode object) {
        Map<String, String> strings = new LinkedHashMap<>();
        object.properties()
                .forEach(field -> strings.put(field.getKey(), field.getValue().asText()));
        return Collections.unmodifiableMap(strings);
    }

    public static Optional<Instant> time(JsonNode text) {
        return Optional.ofNullable(text.textValue())
                .filter(time -> !time.isEmpty())
                .map(Instant::parse);
    }

    /** Equality as JSON sees it: 1, 1L and 1.0 are one number. */
    public static boolean same(JsonNode left, JsonNode right) {
        return left.equals(
                (a, b) -> a.isNumber() && b.isNumber()
                        ? a.decimalValue().compareTo(b.decimalValue())
                        : a.equals(b) ? 0 : 1,
                right);
    }
}
