package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.host.Host;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the agent of a resource task is to do. Its texts may hold variables.
 *
 * @param manifest null if it is in a file, or in {@link #MANIFEST_VARIABLE}
 * @param variables their names; the value of each is in the environment, under {@link #variable}
 * @param outputs the files to report, by the name of their output
 */
public record CreateRequest(
        TaskScope scope,
        @Nullable String manifest,
        @Nullable String manifestPath,
        List<String> variables,
        Owner owner,
        int copies,
        Wiring wiring,
        Task.@Nullable AutoWatch watch,
        List<Metric> metrics,
        Map<String, String> outputs) {

    /** Holds a manifest that comes from a Secret. */
    public static final String MANIFEST_VARIABLE = "KUBEBENCH_MANIFEST";
    /** After a task's name: the output that lists what it created. */
    public static final String CREATED = "-create-out";
    /** After a task's name: the output that lists how each workload ended. */
    public static final String WATCHED = "-autowatch-out";

    /** What the objects are deleted with. Its UID is the variable {@code workflow.uid}. */
    public record Owner(String apiVersion, String kind, String name) {}

    /**
     * What each pod template gets.
     *
     * @param captureResult whether result.json is to be the termination message
     */
    public record Wiring(
            List<JsonNode> volumes,
            List<JsonNode> mounts,
            boolean captureResult,
            @Nullable Queue queue) {}

    public static String variable(int index) {
        return "KUBEBENCH_VALUE_" + index;
    }

    Map<String, String> values(Host host) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < variables.size(); i++) {
            values.put(variables.get(i), host.environment().getOrDefault(variable(i), ""));
        }
        return values;
    }

    /** With the variables filled in, except in the manifest, which is filled as it is parsed. */
    CreateRequest filled(Map<String, String> values) {
        CreateRequest filled = Json.bind(Tags.fill(Json.tree(this), values), CreateRequest.class);
        return new CreateRequest(
                scope,
                manifest,
                filled.manifestPath,
                variables,
                filled.owner,
                copies,
                filled.wiring,
                filled.watch,
                metrics,
                filled.outputs);
    }
}
