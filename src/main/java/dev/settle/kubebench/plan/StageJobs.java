package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.job.Jobs;
import dev.settle.kubebench.agent.CreateRequest;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.PodTemplates;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Termination;
import dev.settle.kubebench.plan.Stage.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The Job that runs a stage when there is no Argo. */
public final class StageJobs {
    private static final List<String> DEADLINES = List.of("/spec", "/spec/template/spec");

    private StageJobs() {}

    public static Ref ref(Experiment experiment, String stage) {
        KubeObject job = experiment.job();
        return Kind.JOB.ref(job.namespace(), Names.unique(job.name() + "-" + stage, stage, job.uid()));
    }

    /** @param outputs the global outputs so far, by name */
    public static KubeObject of(Experiment experiment, Stage stage, Map<String, String> outputs) {
        Map<String, String> values = experiment.variables(stage.inputs(), outputs);
        ObjectNode container = (ObjectNode) Tags.fill(stage.container(), values);
        for (int i = 0; i < stage.variables().size(); i++) {
            String name = stage.variables().get(i);
            String value = Jobs.literal(values.getOrDefault(name, Tags.of(name)));
            container.withArrayProperty("env").add(Containers.variable(CreateRequest.variable(i), value));
        }
        if (stage.role() == Role.CONTAINER) {
            capture(experiment, stage, container, values);
        }
        ObjectNode pod = experiment.placement();
        pod.set("containers", Json.array(List.of(container)));
        List<JsonNode> used = new ArrayList<>(Json.items(container.path("volumeMounts")));
        used.addAll(Json.items(container.path("volumeDevices")));
        Containers.addVolumes(pod, Json.items(Tags.fill(Json.array(experiment.volumesFor(used)), values)));

        Map<String, String> labels = Map.of(Kubebench.EXPERIMENT, experiment.id(), Kubebench.STAGE, stage.label());
        KubeObject job = Jobs.of(
                ref(experiment, stage.name()), labels, pod, stage.limit().orElse(Duration.ZERO), null);
        if (stage.limit().isEmpty()) {
            // A benchmark may run for days, and one that is cut short is worth nothing.
            DEADLINES.forEach(place -> job.json().withObject(place).remove("activeDeadlineSeconds"));
        }
        Queue queue = experiment.queue();
        if (queue != null && stage.role() == Role.CONTAINER) {
            PodTemplates.enqueue(job.json(), queue);
        }
        return experiment.owning(job);
    }

    /** One file can be the termination message itself. Several need a shell to join them. */
    private static void capture(Experiment experiment, Stage stage, ObjectNode container, Map<String, String> values) {
        Map<String, String> files = new LinkedHashMap<>();
        stage.outputs()
                .parameters()
                .forEach(output -> output.file().ifPresent(file -> files.put(output.name(), Tags.fill(file, values))));
        if (files.isEmpty()) {
            if (!experiment.sharesFiles()) {
                Containers.captureResult(container, experiment.layout());
            }
            return;
        }
        if (!experiment.sharesFiles()) {
            files.put(Termination.RESULT, experiment.layout().resultFile());
        }
        List<String> command = Json.items(container.path("command")).stream()
                .map(JsonNode::asText)
                .toList();
        container.remove("terminationMessagePath");
        container.set("command", Json.array(Termination.wrap(files, command)));
    }

    /** The value of an output that is written in the spec. */
    public static String fill(Experiment experiment, Stage stage, String text, Map<String, String> outputs) {
        return Tags.fill(text, experiment.variables(stage.inputs(), outputs));
    }
}
