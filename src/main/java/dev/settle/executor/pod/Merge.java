package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** A strategic merge of Jobs: maps merge, null removes, and the entries of some lists pair up by a key. */
final class Merge {
    static final String DIRECTIVE = "$patch";
    private static final Map<String, String> KEYS = Map.of(
            "containers", "name",
            "initContainers", "name",
            "env", "name",
            "imagePullSecrets", "name",
            "volumes", "name",
            "volumeMounts", "mountPath",
            "ports", "containerPort",
            "hostAliases", "ip");

    private Merge() {}

    /** Changes neither argument, and shares nothing with them. */
    static ObjectNode of(JsonNode base, JsonNode patch) {
        ObjectNode merged =
                base instanceof ObjectNode object && !says(patch, "replace") ? object.deepCopy() : Json.object();
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            String key = KEYS.get(name);
            if (value.isNull() || says(value, "delete") || name.equals(DIRECTIVE)) {
                merged.remove(name);
            } else if (value.isObject()) {
                merged.set(name, of(merged.path(name), value));
            } else if (value.isArray() && key != null) {
                merged.set(name, paired(name, key, merged.path(name), value));
            } else {
                merged.set(name, value.deepCopy());
            }
        }
        return merged;
    }

    private static ArrayNode paired(String list, String key, JsonNode base, JsonNode patch) {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        base.forEach(entry -> entries.put(entry.path(key).asText(), entry));
        // A volume has one source and a variable one value, so merging two would give neither.
        boolean whole = list.equals("volumes") || list.equals("env");
        for (JsonNode entry : patch) {
            String id = entry.path(key).asText();
            if (says(entry, "delete")) {
                entries.remove(id);
            } else {
                entries.put(id, of(whole ? Json.object() : entries.getOrDefault(id, Json.object()), entry));
            }
        }
        return Json.array(entries.values());
    }

    private static boolean says(JsonNode patch, String directive) {
        return patch.path(DIRECTIVE).asText().equals(directive);
    }
}
