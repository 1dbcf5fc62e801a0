package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.agent.CreateRequest;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.PodTemplates;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Values;
import dev.settle.kubebench.plan.Stage.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Argo Workflow that runs an experiment. It is valid for Argo 3.4 and later, and for 4. */
public final class Workflows {
    static final String ENTRYPOINT = "kubebench-job-workflow-entrypoint";
    static final String EXIT = "kubebench-job-workflow-exit";

    private static final String VALUE_ANNOTATION = "kubebench.settle.dev/value-";

    private final Experiment experiment;
    private final Values arguments;

    private Workflows(Experiment experiment) {
        this.experiment = experiment;
        this.arguments = experiment.spec().args();
    }

    public static Ref ref(Experiment experiment) {
        return Kubebench.WORKFLOW.ref(experiment.job().namespace(), experiment.workflowName());
    }

    public static KubeObject of(Experiment experiment) {
        return experiment.owning(KubeObject.of(ref(experiment), "spec", new Workflows(experiment).spec()));
    }

    private ObjectNode spec() {
        List<Stage> stages = Stages.of(experiment);
        List<Stage> closing =
                stages.stream().filter(stage -> stage.role().closes()).toList();
        List<JsonNode> templates = new ArrayList<>();
        stages.forEach(stage -> templates.add(template(stage)));
        templates.add(dag(
                ENTRYPOINT,
                stages.stream().filter(stage -> !stage.role().closes()).toList()));
        if (!closing.isEmpty()) {
            templates.add(dag(EXIT, closing));
        }
        List<JsonNode> parameters = new ArrayList<>();
        experiment
                .spec()
                .parameters()
                .forEach((name, value) -> parameters.add(Json.object("name", name, "value", value)));
        ObjectNode spec = Json.object(
                "entrypoint", ENTRYPOINT,
                "onExit", closing.isEmpty() ? null : EXIT,
                "arguments", values(parameters, arguments.artifacts()),
                "activeDeadlineSeconds", seconds(Task.limit(experiment.spec().timeout())));
        spec.setAll(experiment.placement());
        return spec.setAll(Json.object("volumes", experiment.volumes(), "templates", templates));
    }

    private JsonNode template(Stage stage) {
        ObjectNode container = stage.container().deepCopy();
        ObjectNode template = Json.object("name", stage.name());
        PodTemplates.label(template, Map.of(KubeObject.MANAGED_BY, "settle"));
        PodTemplates.label(
                template, new TreeMap<>(Map.of(Kubebench.EXPERIMENT, experiment.id(), Kubebench.STAGE, stage.label())));
        // By way of an annotation, because the kubelet would expand $(NAME) in a variable's own value.
        for (int i = 0; i < stage.variables().size(); i++) {
            template.withObject("/metadata/annotations")
                    .put(VALUE_ANNOTATION + i, Tags.of(stage.variables().get(i)));
            JsonNode field = Json.object("fieldPath", "metadata.annotations['" + VALUE_ANNOTATION + i + "']");
            container
                    .withArrayProperty("env")
                    .add(Json.object("name", CreateRequest.variable(i), "valueFrom", Json.object("fieldRef", field)));
        }
        if (stage.role() == Role.CONTAINER) {
            if (!experiment.sharesFiles()) {
                Containers.captureResult(container, experiment.layout());
            }
            Optional.ofNullable(experiment.queue()).ifPresent(queue -> enqueue(template, queue));
        }
        return template.setAll(Json.object(
                "inputs", values(stage.inputs().parameters(), stage.inputs().artifacts()),
                "outputs", values(stage.outputs().parameters(), stage.outputs().artifacts()),
                "activeDeadlineSeconds", seconds(stage.limit()),
                "container", container));
    }

    /** Argo makes bare pods, so the template gets what a Pod would. */
    private static void enqueue(ObjectNode template, Queue queue) {
        ObjectNode pod = Json.object(
                "apiVersion", "v1",
                "kind", "Pod",
                "metadata", template.get("metadata"),
                "spec", Json.object("containers", List.of()));
        PodTemplates.enqueue(pod, queue);
        template.setAll(Json.object("schedulerName", pod.path("spec").get("schedulerName")));
    }

    private JsonNode dag(String name, List<Stage> stages) {
        ObjectNode inputs = values(
                arguments.parameters().stream()
                        .map(parameter -> Json.object("name", parameter.name()))
                        .toList(),
                arguments.artifacts().stream()
                        .map(artifact -> Json.object("name", artifact.path("name")))
                        .toList());
        // One clean-up that fails must not keep the others from starting.
        ObjectNode dag = Json.object(
                "failFast", name.equals(EXIT) ? Boolean.FALSE : null,
                "tasks", stages.stream().map(this::task).toList());
        return Json.object("name", name, "inputs", inputs, "dag", dag);
    }

    private JsonNode task(Stage stage) {
        List<ObjectNode> parameters = stage.inputs().parameters().stream()
                .map(Values.Parameter::name)
                .filter(arguments::hasParameter)
                .map(name -> Json.object("name", name, "value", Tags.of(Tags.INPUT + name)))
                .toList();
        List<ObjectNode> artifacts = stage.inputs().artifacts().stream()
                .map(artifact -> artifact.path("name").asText())
                .filter(arguments::hasArtifact)
                .map(name -> Json.object("name", name, "from", Tags.of("inputs.artifacts." + name)))
                .toList();
        return Json.object(
                "name", stage.name(),
                "template", stage.name(),
                "dependencies", stage.dependencies().isEmpty() ? null : stage.dependencies(),
                "arguments", values(parameters, artifacts),
                "when", stage.role() == Role.STOP ? "{{workflow.status}} != Succeeded" : null,
                "continueOn", stage.role() == Role.COLLECT ? Json.object("failed", true, "error", true) : null);
    }

    private static @Nullable ObjectNode values(List<?> parameters, List<?> artifacts) {
        ObjectNode values = Json.object(
                "parameters", parameters.isEmpty() ? null : parameters,
                "artifacts", artifacts.isEmpty() ? null : artifacts);
        return values.isEmpty() ? null : values;
    }

    private static @Nullable Long seconds(Optional<Duration> limit) {
        return limit.map(time -> Math.max(1, time.toSeconds())).orElse(null);
    }
}
