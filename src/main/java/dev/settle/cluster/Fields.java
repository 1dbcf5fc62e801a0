package dev.settle.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an object that a cache keeps. The rest is skipped while parsing, so it costs no memory. Keep each
 * instance in a constant: two sources share a watch only if they share the instance.
 */
public final class Fields {
    private static final Fields WHOLE = new Fields(true);
    private static final Fields NOTHING = new Fields(false);
    private static final List<String> METADATA = List.of(
            "name",
            "namespace",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "labels",
            "annotations",
            "ownerReferences",
            "finalizers");

    /** Everything but {@code managedFields}. */
    public static final Fields ALL = all();

    private final Map<String, Fields> named = new HashMap<>();
    private final boolean keepsOthers;

    private Fields(boolean keepsOthers) {
        this.keepsOthers = keepsOthers;
    }

    private static Fields all() {
        Fields metadata = new Fields(true);
        metadata.named.put("managedFields", NOTHING);
        Fields all = new Fields(true);
        all.named.put("metadata", metadata);
        return all;
    }

    /**
     * The usual metadata and these dotted paths. A path passes through arrays: {@code spec.containers.resources}
     * keeps the resources of each container.
     */
    public static Fields of(String... paths) {
        Fields root = new Fields(false);
        METADATA.forEach(name -> root.keep("metadata." + name));
        List.of(paths).forEach(root::keep);
        return root;
    }

    private void keep(String path) {
        int dot = path.indexOf('.');
        if (dot < 0) {
            named.put(path, WHOLE);
        } else if (named.get(path.substring(0, dot)) != WHOLE) {
            named.computeIfAbsent(path.substring(0, dot), name -> new Fields(false))
                    .keep(path.substring(dot + 1));
        }
    }

    private @Nullable Fields child(String name) {
        Fields child = named.getOrDefault(name, keepsOthers ? WHOLE : NOTHING);
        return child == NOTHING ? null : child;
    }

    /** Reads the value that the parser stands on. */
    JsonNode read(JsonParser in) throws IOException {
        return read(in, MissingNode.getInstance());
    }

    /**
     * Reads a value, and reuses each part of a neighbour that turns out the same. Objects that follow one another in
     * a list are mostly alike, so this spares most of their memory.
     */
    JsonNode read(JsonParser in, JsonNode neighbour) throws IOException {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (in.currentToken()) {
            case START_OBJECT -> readObject(in, neighbour);
            case START_ARRAY -> readArray(in, neighbour);
            case VALUE_STRING -> in.getText().equals(neighbour.textValue()) ? neighbour : nodes.textNode(in.getText());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(in.getBooleanValue());
            case VALUE_NULL -> nodes.nullNode();
            default -> {
                JsonNode number = in.getNumberType() == JsonParser.NumberType.INT
                        ? nodes.numberNode(in.getIntValue())
                        : in.readValueAsTree();
                yield number.equals(neighbour) ? neighbour : number;
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // An equal part is the neighbour's own.
    private JsonNode readArray(JsonParser in, JsonNode neighbour) throws IOException {
        ArrayNode array = JsonNodeFactory.instance.arrayNode(1);
        boolean same = neighbour.isArray();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            JsonNode theirs = neighbour.path(array.size());
            JsonNode item = read(in, theirs);
            same &= item == theirs;
            array.add(item);
        }
        return same && array.size() == neighbour.size() ? neighbour : array;
    }

    @SuppressWarnings("ReferenceEquality") // An equal part is the neighbour's own.
    private JsonNode readObject(JsonParser in, JsonNode neighbour) throws IOException {
        ObjectNode object = Json.object();
        boolean same = neighbour.isObject();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            Fields child = child(name);
            in.nextToken();
            if (child == null) {
                in.skipChildren();
            } else {
                JsonNode theirs = neighbour.path(name);
                JsonNode value = child.read(in, theirs);
                same &= value == theirs;
                object.set(name, value);
            }
        }
        return same && object.size() == neighbour.size() ? neighbour : object;
    }

    /** The same cut, of a tree that is already parsed. */
    public KubeObject trim(KubeObject object) {
        return new KubeObject(object.kind(), (ObjectNode) trim(object.json()));
    }

    /** A part that loses nothing is not copied, so it stays shared with whatever shared it. */
    @SuppressWarnings("ReferenceEquality")
    private JsonNode trim(JsonNode node) {
        if (this == WHOLE || !node.isContainerNode()) {
            return node;
        } else if (node.isArray()) {
            ArrayNode kept = JsonNodeFactory.instance.arrayNode(node.size());
            node.forEach(item -> kept.add(trim(item)));
            return kept.equals(node) ? node : kept;
        }
        ObjectNode kept = Json.object();
        boolean same = true;
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            Fields child = child(field.getKey());
            JsonNode value = child == null ? null : child.trim(field.getValue());
            same &= value == field.getValue();
            if (value != null) {
                kept.set(field.getKey(), value);
            }
        }
        return same ? node : kept;
    }
}
