package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Selector;
import java.util.Optional;

/**
 * A success or failure condition: a label selector whose keys are dotted paths into an object. In a list, a step is
 * an index, or the {@code type} or {@code name} of an element; a path that ends at a condition gives its status.
 */
public record FieldCondition(Selector selector) {
    /** @throws IllegalArgumentException if the text is not a selector with at least one term */
    public static FieldCondition parse(String text) {
        Selector selector = Selector.parse(text);
        if (selector.terms().isEmpty()) {
            throw new IllegalArgumentException("an empty condition would always hold");
        }
        return new FieldCondition(selector);
    }

    public boolean allHold(JsonNode object) {
        return selector.matches(path -> valueAt(object, path));
    }

    /** The first term that holds. */
    public Optional<String> anyHolds(JsonNode object) {
        return selector.terms().stream()
                .filter(term -> term.matches(valueAt(object, term.key())))
                .findFirst()
                .map(Selector.Term::toString);
    }

    private static Optional<String> valueAt(JsonNode object, String path) {
        JsonNode node = object;
        for (String step : path.split("\\.", -1)) {
            node = node.isArray() ? element(node, step) : node.path(step);
        }
        JsonNode value = node.has("type") && node.has("status") ? node.path("status") : node;
        return value.isMissingNode() || value.isNull() ? Optional.empty() : Optional.of(value.asText());
    }

    private static JsonNode element(JsonNode list, String step) {
        if (step.matches("\\d{1,9}")) {
            return list.path(Integer.parseInt(step));
        }
        return Json.items(list).stream()
                .filter(item -> item.path("type").asText().equals(step)
                        || item.path("name").asText().equals(step))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
