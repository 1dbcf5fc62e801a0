package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.Layout;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Values;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One KubebenchJob with everything decided that its pods depend on.
 *
 * @param spec with the config's defaults filled in
 * @param queue with its scheduler known
 */
public record Experiment(
        KubeObject job,
        KubebenchSpec spec,
        String id,
        Engine engine,
        @Nullable Queue queue,
        @Nullable String agentImage) {

    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyMMddHHmm").withZone(ZoneOffset.UTC);
    /** The id is a label value, and what follows the name takes 16 of its 63 characters. */
    private static final int NAME_CHARS = 47;

    private static final int SUFFIX_CHARS = 4;

    public static Experiment of(
            KubeObject job,
            KubebenchConfig defaults,
            Engine engine,
            @Nullable Queue queue,
            @Nullable String agentImage) {
        KubebenchSpec spec = Json.bind(defaults.fill(job.at("/spec")), KubebenchSpec.class);
        return new Experiment(job, spec, idOf(job), engine, queue, agentImage);
    }

    /** Kubebench's format, but the same however often it is computed. */
    static String idOf(KubeObject job) {
        String digest = Names.digest(job.name(), job.uid());
        String name = job.name().length() <= NAME_CHARS
                ? job.name()
                : job.name().substring(0, NAME_CHARS - 9) + "-" + digest.substring(8);
        return name + "-" + MINUTE.format(job.created()) + "-" + digest.substring(0, SUFFIX_CHARS);
    }

    public Layout layout() {
        return new Layout(id);
    }

    public String workflowName() {
        return Names.labelValue(job.name());
    }

    JsonNode experimentVolume() {
        return managed(KubebenchSpec.ManagedVolumes::experimentVolume, "kubebench-experiment-volume");
    }

    JsonNode workflowVolume() {
        return managed(KubebenchSpec.ManagedVolumes::workflowVolume, "kubebench-workflow-volume");
    }

    private JsonNode managed(Function<KubebenchSpec.ManagedVolumes, @Nullable JsonNode> which, String name) {
        return Optional.ofNullable(spec.managedVolumes())
                .<JsonNode>map(which)
                .filter(JsonNode::isObject)
                .orElseGet(() -> Json.object("name", name, "emptyDir", Json.object()));
    }

    /** Whether a file that one task writes on the experiment volume is there for the next. */
    boolean sharesFiles() {
        JsonNode volume = experimentVolume();
        return volume.size() > 1 && !volume.has("emptyDir") && !volume.has("ephemeral");
    }

    /** The job's own, then the two managed ones. */
    List<JsonNode> volumes() {
        return Stream.concat(spec.volumes().stream(), Stream.of(experimentVolume(), workflowVolume()))
                .toList();
    }

    /** Those that these mounts name. */
    List<JsonNode> volumesFor(List<JsonNode> mounts) {
        Set<String> names =
                mounts.stream().map(mount -> mount.path("name").asText()).collect(Collectors.toSet());
        return volumes().stream()
                .filter(volume -> names.contains(volume.path("name").asText()))
                .toList();
    }

    List<JsonNode> managedMounts() {
        return layout().mounts(
                        experimentVolume().path("name").asText(),
                        workflowVolume().path("name").asText());
    }

    /** The variables that have a value before anything runs. */
    Map<String, String> globals() {
        Map<String, String> values = new HashMap<>();
        values.put(Tags.NAME, workflowName());
        values.put("workflow.namespace", job.namespace());
        values.put("workflow.serviceAccountName", Objects.requireNonNullElse(spec.serviceAccountName(), "default"));
        if (engine == Engine.JOBS) {
            values.put(Tags.UID, job.uid());
            values.put("workflow.creationTimestamp", job.created().toString());
        }
        spec.parameters().forEach((name, value) -> values.put(Tags.ARGUMENT + name, value));
        return values;
    }

    /** The variables of one task, given the outputs so far. An argument wins over the input's own value. */
    Map<String, String> variables(Values inputs, Map<String, String> outputs) {
        Map<String, String> globals = globals();
        outputs.forEach((name, value) -> globals.put(Tags.OUTPUT + name, value));
        Map<String, String> values = new HashMap<>(globals);
        for (Values.Parameter input : inputs.parameters()) {
            Optional.ofNullable(globals.get(Tags.ARGUMENT + input.name()))
                    .or(() -> input.given().map(value -> Tags.fill(value, globals)))
                    .ifPresent(value -> values.put(Tags.INPUT + input.name(), value));
        }
        return values;
    }

    /** The fields that a pod spec and a Workflow's spec have in common. */
    ObjectNode placement() {
        return Json.object(
                "serviceAccountName", spec.serviceAccountName(),
                "nodeSelector", spec.nodeSelector().isEmpty() ? null : spec.nodeSelector(),
                "tolerations", spec.tolerations().isEmpty() ? null : spec.tolerations(),
                "imagePullSecrets", spec.imagePullSecrets().isEmpty() ? null : spec.imagePullSecrets());
    }

    /** An offline rendering has no owner yet. */
    KubeObject owning(KubeObject child) {
        KubeObject labelled = child.withLabels(Map.of(Kubebench.EXPERIMENT, id));
        return job.uid().isEmpty() ? labelled.managed() : labelled.ownedBy(job);
    }
}
