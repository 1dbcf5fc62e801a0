package dev.settle.cluster.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.IdentityHashMap;
import java.util.Map;

/** The line of each field and element of the trees that were read from one text. */
public final class Lines {
    private final IdentityHashMap<JsonNode, int[]> children = new IdentityHashMap<>();

    void put(JsonNode container, int[] lines) {
        children.put(container, lines);
    }

    /** The line of a container's nth child. What an alias brought in has none of its own. */
    public int of(JsonNode container, int index, int otherwise) {
        int[] lines = children.get(container);
        return lines == null || index >= lines.length ? otherwise : lines[index];
    }

    /** The line of the longest part of a path that exists. Keys may hold dots, and may be written in brackets. */
    public int find(JsonNode node, String path, int otherwise) {
        if (node.isArray() && path.matches("(?s)\\[\\d{1,9}].*")) {
            int end = path.indexOf(']');
            int index = Integer.parseInt(path.substring(1, end));
            return node.has(index)
                    ? find(node.get(index), path.substring(end + 1), of(node, index, otherwise))
                    : otherwise;
        }
        String rest = path.startsWith(".") ? path.substring(1) : path;
        JsonNode child = null;
        int longest = 0;
        int line = otherwise;
        int index = 0;
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            String step = rest.startsWith("[") ? "[" + field.getKey() + "]" : field.getKey();
            if (step.length() > longest && startsWithStep(rest, step)) {
                child = field.getValue();
                longest = step.length();
                line = of(node, index, otherwise);
            }
            index++;
        }
        return child == null ? otherwise : find(child, rest.substring(longest), line);
    }

    private static boolean startsWithStep(String path, String step) {
        return path.startsWith(step)
                && (path.length() == step.length() || ".[".indexOf(path.charAt(step.length())) >= 0);
    }
}
