package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Additions to a container or pod spec that leave what the user wrote alone. */
public final class Containers {
    private Containers() {}

    public static JsonNode variable(String name, String value) {
        return Json.object("name", name, "value", value);
    }

    /** They go first, so that the user's own values can refer to them as {@code $(NAME)}. */
    public static void addVariables(ObjectNode container, List<JsonNode> variables) {
        List<JsonNode> all = new ArrayList<>(lacking(container.path("env"), "name", variables));
        all.addAll(Json.items(container.path("env")));
        container.set("env", Json.array(all));
    }

    public static void addMounts(ObjectNode container, List<JsonNode> mounts) {
        append(container, "volumeMounts", "mountPath", mounts);
    }

    public static void addVolumes(ObjectNode podSpec, List<JsonNode> volumes) {
        append(podSpec, "volumes", "name", volumes);
    }

    /** Makes result.json the termination message, unless the user has another use for that. */
    public static void captureResult(ObjectNode container, Layout layout) {
        container.putIfAbsent("terminationMessagePath", Json.tree(layout.resultFile()));
    }

    /** The command followed by the arguments. */
    public static List<String> words(JsonNode container) {
        return Stream.of("command", "args")
                .flatMap(field -> Json.items(container.path(field)).stream())
                .map(JsonNode::asText)
                .toList();
    }

    private static void append(ObjectNode parent, String field, String key, List<JsonNode> more) {
        List<JsonNode> all = new ArrayList<>(Json.items(parent.path(field)));
        all.addAll(lacking(parent.path(field), key, more));
        if (!all.isEmpty()) {
            parent.set(field, Json.array(all));
        }
    }

    private static List<JsonNode> lacking(JsonNode present, String key, List<JsonNode> wanted) {
        Set<String> taken = new HashSet<>();
        present.forEach(item -> taken.add(item.path(key).asText()));
        return wanted.stream()
                .filter(item -> taken.add(item.path(key).asText()))
                .toList();
    }
}
