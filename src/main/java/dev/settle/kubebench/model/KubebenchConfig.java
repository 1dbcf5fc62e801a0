package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Schema;
import dev.settle.kubebench.model.KubebenchSpec.ManagedVolumes;
import dev.settle.kubebench.model.KubebenchSpec.WorkflowAgent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Defaults for the agent and the managed volumes: the content of {@code kubebenchconfig.yaml}. */
public record KubebenchConfig(
        @Nullable WorkflowAgent defaultWorkflowAgent,
        @Nullable ManagedVolumes defaultManagedVolumes) {
    public static final String CONFIG_MAP = "kubebench-config";
    public static final String KEY = "kubebenchconfig.yaml";
    public static final KubebenchConfig NONE = new KubebenchConfig(null, null);

    /** @throws BadInputException if these are not the documents of a config file */
    public static KubebenchConfig of(List<Document> documents) {
        if (documents.isEmpty()) {
            return NONE;
        } else if (documents.size() > 1) {
            throw new BadInputException(documents.get(1).location() + ": a Kubebench config is one document");
        }
        return Schema.bind(documents.get(0), KubebenchConfig.class);
    }

    /** A copy of the spec with these defaults filled in. */
    public ObjectNode fill(JsonNode spec) {
        JsonNode defaults = Json.tree(this);
        ObjectNode filled = spec.isObject() ? spec.deepCopy() : Json.object();
        JsonNode agent = defaults.at("/defaultWorkflowAgent/container");
        if (!agent.isEmpty()) {
            filled.set("workflowAgent", Json.object("container", merge(agent, spec.at("/workflowAgent/container"))));
        }
        // A volume is taken whole, since half of one and half of another is no volume.
        for (Map.Entry<String, JsonNode> volume :
                defaults.path("defaultManagedVolumes").properties()) {
            if (volume.getValue().isObject() && !spec.path("managedVolumes").hasNonNull(volume.getKey())) {
                filled.withObjectProperty("managedVolumes").set(volume.getKey(), volume.getValue());
            }
        }
        return filled;
    }

    /** The job's value wins unless it is empty. Maps merge by key; a list replaces the default. */
    private static JsonNode merge(JsonNode fallback, JsonNode own) {
        if (fallback.isObject() && own.isObject()) {
            ObjectNode merged = fallback.deepCopy();
            own.properties()
                    .forEach(field ->
                            merged.set(field.getKey(), merge(fallback.path(field.getKey()), field.getValue())));
            return merged;
        }
        boolean empty = own.isContainerNode() ? own.isEmpty() : own.asText("").isEmpty();
        return empty && !fallback.isMissingNode() ? fallback : own;
    }
}
