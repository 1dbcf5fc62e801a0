package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.util.List;
import java.util.Map;

/** Settings laid over their defaults. */
public final class Overlay {
    private static final List<String> ADDED_UP =
            List.of("variables", "envs", "secretEnvs", "executionLabels", "envConfigMaps", "envSecrets");

    private Overlay() {}

    /** One {@code executionRequest} over another. */
    public static ObjectNode ofRequests(JsonNode defaults, JsonNode request) {
        return of(defaults, request, ADDED_UP);
    }

    /**
     * Each field that is set replaces its default.
     *
     * @param addedUp the maps and lists whose entries join those of the default instead
     */
    static ObjectNode of(JsonNode defaults, JsonNode settings, List<String> addedUp) {
        ObjectNode result = defaults instanceof ObjectNode object ? object.deepCopy() : Json.object();
        ObjectNode given = settings instanceof ObjectNode object ? Execution.withoutEmpty(object) : Json.object();
        for (Map.Entry<String, JsonNode> field : given.properties()) {
            String name = field.getKey();
            if (!addedUp.contains(name) || !result.hasNonNull(name)) {
                result.set(name, field.getValue().deepCopy());
            } else if (field.getValue() instanceof ObjectNode entries) {
                result.withObjectProperty(name).setAll(entries.deepCopy());
            } else {
                result.withArrayProperty(name).addAll(Json.items(field.getValue()));
            }
        }
        return result;
    }
}
