package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Editing a list of conditions as Kubernetes' own controllers do. */
final class Conditions {
    private Conditions() {}

    /** Adds or replaces a condition. Its transition time moves only if its status does. */
    static void set(List<JsonNode> conditions, String type, boolean holds, String reason, String message) {
        ObjectNode condition = Simulation.condition(type, holds, reason, message);
        for (int i = 0; i < conditions.size(); i++) {
            JsonNode old = conditions.get(i);
            if (old.path("type").asText().equals(type)) {
                if (old.path("status").equals(condition.path("status")) && old.hasNonNull("lastTransitionTime")) {
                    condition.set("lastTransitionTime", old.path("lastTransitionTime"));
                }
                conditions.set(i, condition);
                return;
            }
        }
        conditions.add(condition);
    }
}
