package dev.settle.cluster.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The trees of one text as they are built, held to the limits and with their lines. */
final class Trees {
    private final String origin;
    private final boolean refusesDuplicates;
    private final Lines lines = new Lines();
    private final List<Document> documents = new ArrayList<>();
    private final Budget budget;

    Trees(String origin, boolean refusesDuplicates, Budget budget) {
        this.budget = budget;
        this.origin = origin;
        this.refusesDuplicates = refusesDuplicates;
    }

    BadInputException refusal(int line, String message) {
        return new BadInputException(origin + ":" + line + ": " + message);
    }

    /** Accounts for one more key or value. */
    void count(int depth, boolean container, int line) {
        Optional<String> excess = budget.spendValue(depth);
        if (container && excess.isEmpty()) {
            excess = budget.spendContainer();
        }
        if (excess.isPresent()) {
            throw refusal(line, excess.get());
        }
    }

    /** Adds a document, unless it is empty. */
    void add(JsonNode root, int line) {
        if (!root.isNull()) {
            documents.add(new Document(root, origin, line, lines));
        }
    }

    List<Document> documents() {
        return documents;
    }

    /** A list or a mapping whose end has not been read. */
    abstract class Open {
        private int[] childLines = new int[2];

        void note(int index, int line) {
            if (index == childLines.length) {
                childLines = Arrays.copyOf(childLines, index * 2);
            }
            childLines[index] = line;
        }

        JsonNode close(JsonNode container) {
            if (!container.isEmpty()) {
                lines.put(container, childLines);
            }
            return container;
        }
    }

    final class OpenList extends Open {
        private final ArrayNode list = JsonNodeFactory.instance.arrayNode(2);

        void add(JsonNode element, int line) {
            note(list.size(), line);
            list.add(element);
        }

        JsonNode close() {
            return close(list);
        }
    }

    final class OpenMapping extends Open {
        private final ObjectNode mapping = new ObjectNode(JsonNodeFactory.instance, new LinkedHashMap<>(4));
        private final Set<String> merged = new HashSet<>();

        void put(String key, JsonNode value, int line) {
            if (mapping.has(key) && !merged.remove(key) && refusesDuplicates) {
                throw refusal(line, "the key " + Spelling.quote(key) + " is given twice");
            }
            set(key, value, line);
        }

        /** As in kubectl, a merged key replaces one above it, and is replaced by one below. */
        void merge(JsonNode other, int line) {
            other.properties().forEach(field -> {
                if (!mapping.has(field.getKey())) {
                    merged.add(field.getKey());
                }
                set(field.getKey(), field.getValue(), line);
            });
        }

        private void set(String key, JsonNode value, int line) {
            note(mapping.size(), line);
            mapping.set(key, value);
        }

        JsonNode close() {
            return close(mapping);
        }
    }
}
