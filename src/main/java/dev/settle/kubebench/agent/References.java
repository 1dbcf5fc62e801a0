package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The objects of one copy that were given new names, and the fields that must follow them. */
final class References {
    /** The kind that a field names, by the field's name, or by its parent's and its own. */
    private static final Map<String, String> FIELDS = Map.ofEntries(
            Map.entry("configMap.name", "ConfigMap"),
            Map.entry("configMapRef.name", "ConfigMap"),
            Map.entry("configMapKeyRef.name", "ConfigMap"),
            Map.entry("secret.name", "Secret"),
            Map.entry("secretRef.name", "Secret"),
            Map.entry("secretKeyRef.name", "Secret"),
            Map.entry("imagePullSecrets.name", "Secret"),
            Map.entry("service.name", "Service"),
            Map.entry("secretName", "Secret"),
            Map.entry("claimName", "PersistentVolumeClaim"),
            Map.entry("serviceAccountName", "ServiceAccount"),
            Map.entry("priorityClassName", "PriorityClass"),
            Map.entry("serviceName", "Service"),
            Map.entry("subdomain", "Service"));

    private static final Set<String> USERS_OWN = Set.of("metadata", "data", "stringData", "selector");

    private final Map<String, String> renamed = new HashMap<>();

    void rename(String kind, String from, String to) {
        renamed.put(kind + "/" + from, to);
    }

    /** Changes the object in place, and says whether it refers to anything that was renamed. */
    boolean follow(ObjectNode object) {
        return follow(object, "", true);
    }

    private boolean follow(JsonNode node, String parent, boolean top) {
        boolean changed = false;
        if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : List.copyOf(object.properties())) {
                String name = renamed.get(kindNamedBy(object, parent, field.getKey(), top) + "/"
                        + field.getValue().asText());
                if (name != null) {
                    object.put(field.getKey(), name);
                    changed = true;
                } else if (!USERS_OWN.contains(field.getKey())) {
                    changed |= follow(field.getValue(), field.getKey(), false);
                }
            }
        } else {
            for (JsonNode item : node) {
                changed |= follow(item, parent, false);
            }
        }
        return changed;
    }

    private static String kindNamedBy(JsonNode object, String parent, String field, boolean top) {
        // A roleRef, a subject and a scaleTargetRef all say the kind beside the name.
        if (!top && field.equals("name") && object.has("kind")) {
            return object.path("kind").asText();
        }
        return FIELDS.getOrDefault(parent + "." + field, FIELDS.getOrDefault(field, ""));
    }
}
