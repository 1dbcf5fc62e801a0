package dev.settle.operation.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The same commands on a set of nodes. */
public record GroupSpec(
        @Doc("The nodes; all of them by default.") @Shape(LabelSelector.class) @Nullable
        JsonNode nodeSelector,

        @Doc("Of the nodes in order of name: All (the default), Head (the first) or Tail (the rest).") @Nullable
        NodeFilter nodeFilter,

        @Doc("Only nodes of these names. An operation sets it to the nodes that it planned for.")
        List<String> nodeNames,

        @Doc("Accepted and not used: a group finds its tasks by ownership.") @Shape(LabelSelector.class) @Nullable
        JsonNode selector,

        @Doc("The task for each node.") Template template,

        @Doc("Accepted and not used; see concurrency.") @Nullable
        CreateStrategy createStrategy,

        @Doc("How many nodes at a time; 1 by default. Control-plane nodes are disturbed one at a time.") @Nullable
        Integer concurrency,

        @Doc("A node label. Nodes that differ in it are never worked on together.") @Nullable
        String topologyKey) {

    public enum NodeFilter {
        All,
        Head,
        Tail
    }

    public enum CreateStrategy {
        Serial
    }

    public record Template(
            @Shape(ObjectMeta.class) @Nullable JsonNode metadata, TaskSpec spec) {
        public Map<String, String> labels() {
            return metadata == null ? Map.of() : Json.strings(metadata.path("labels"));
        }

        public Map<String, String> annotations() {
            return metadata == null ? Map.of() : Json.strings(metadata.path("annotations"));
        }
    }

    public static GroupSpec of(KubeObject group) {
        return group.spec(GroupSpec.class);
    }
}
