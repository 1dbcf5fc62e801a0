package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.agent.CreateRequest;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Values;
import dev.settle.kubebench.plan.Stage.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the tasks of an experiment into its stages. */
public final class Stages {
    static final String COLLECTOR = "kubebench-results";

    private static final Duration CLOSING_LIMIT = Duration.ofMinutes(5);

    private final Experiment experiment;
    private final AgentContainers agents;

    /** The variables that any task refers to. */
    private final Set<String> used;

    private Stages(Experiment experiment) {
        this.experiment = experiment;
        this.agents = new AgentContainers(experiment);
        this.used = Tags.in(experiment.job().at("/spec/tasks"));
    }

    /** Each task after those that it depends on, then the closing steps. */
    public static List<Stage> of(Experiment experiment) {
        Stages stages = new Stages(experiment);
        List<Task> tasks = new TaskGraph(experiment.spec().tasks()).order();
        List<Stage> all = new ArrayList<>();
        tasks.forEach(task -> all.add(task.creates()
                .map(resource -> stages.resource(task, resource))
                .orElseGet(() -> stages.container(task))));
        tasks.forEach(task -> task.creates().ifPresent(resource -> all.add(stages.cleanup(task, resource))));
        if (experiment.sharesFiles()) {
            all.add(stages.collector(tasks));
        }
        return List.copyOf(all);
    }

    /** Whether any stage runs settle's image, and the spec names none to use in its place. */
    public static boolean needAgent(KubebenchSpec spec) {
        return AgentContainers.ownImage(spec).isEmpty()
                && spec.tasks().stream()
                        .anyMatch(task ->
                                task.creates().isPresent() || Reporter.in(task).isPresent());
    }

    /** The Secret that carries a stage's manifest, if that holds a Secret itself. */
    public static Optional<KubeObject> secret(Experiment experiment, Stage stage) {
        return experiment.spec().tasks().stream()
                .filter(task -> task.name().equals(stage.name()))
                .findFirst()
                .flatMap(new AgentContainers(experiment)::secret);
    }

    private Stage container(Task task) {
        Optional<Reporter> reporter = Reporter.in(task);
        ObjectNode own = Objects.requireNonNull(task.container()).deepCopy();
        ObjectNode container =
                equipped(reporter.map(found -> agents.reporting(own, found)).orElse(own));
        return stage(task, reporter.isPresent() ? Role.REPORTER : Role.CONTAINER, container, task.out(), List.of());
    }

    private Stage resource(Task task, Task.Resource resource) {
        Set<String> variables = Tags.in(Json.tree(resource));
        variables.addAll(Tags.in(Json.array(experiment.volumes())));
        variables.addAll(List.of(Tags.NAME, Tags.UID));
        Values outputs = outputsOf(task);
        task.out().parameters().forEach(output -> output.file().ifPresent(file -> variables.addAll(Tags.in(file))));
        List<String> names = List.copyOf(variables);
        return stage(task, Role.RESOURCE, equipped(agents.creating(task, resource, names, outputs)), outputs, names);
    }

    /** The user's outputs, and those of Kubebench's generated steps that some task refers to. */
    private Values outputsOf(Task task) {

        List<Values.Parameter> parameters = new ArrayList<>(task.out().parameters());
        for (String name : generatedOutputs(task)) {
            if (used.contains(Tags.OUTPUT + name)) {
                String path = experiment.layout().workflowPath() + "/" + name;
                parameters.add(new Values.Parameter(
                        name, null, null, name, new Values.ValueFrom(path, null, null, null, null)));
            }
        }
        return new Values(parameters, task.out().artifacts(), task.out().result());
    }

    static List<String> generatedOutputs(Task task) {
        return task.creates()
                .map(resource -> resource.settings().autoWatch() == null
                        ? List.of(task.name() + CreateRequest.CREATED)
                        : List.of(task.name() + CreateRequest.CREATED, task.name() + CreateRequest.WATCHED))
                .orElse(List.of());
    }

    private static Stage stage(Task task, Role role, ObjectNode container, Values outputs, List<String> variables) {
        List<String> dependencies = task.dependencies().stream().distinct().toList();
        return new Stage(
                task.name(),
                role,
                task.name(),
                dependencies,
                container,
                task.in(),
                outputs,
                variables,
                Task.limit(task.timeout()));
    }

    private Stage cleanup(Task task, Task.Resource resource) {
        ObjectNode container = agents.cleaning(task, resource);
        // Only a manifest in a file has to be read again, and may be on any volume or in an artifact.
        boolean readsFile = resource.manifest() == null;
        Values inputs = new Values(List.of(), readsFile ? task.in().artifacts() : List.of(), null);
        return closing(
                task.name() + KubebenchStatus.CLEANUP,
                resource.settings().autoDelete() ? Role.DELETE : Role.STOP,
                task.name(),
                readsFile ? equipped(container) : container,
                inputs);
    }

    /** It borrows a task's image, so that a benchmark of containers needs no agent. */
    private Stage collector(List<Task> tasks) {
        ObjectNode container = Json.object("name", Kubebench.MAIN);
        Task last = tasks.get(tasks.size() - 1);
        boolean hasAgent = needAgent(experiment.spec())
                || AgentContainers.ownImage(experiment.spec()).isPresent();
        JsonNode model = hasAgent
                ? agents.base()
                : Tags.fill(Objects.requireNonNull(last.container()), experiment.variables(last.in(), Map.of()));
        Stream.of("image", "imagePullPolicy", "securityContext", "resources")
                .filter(field -> model.has(field) && (hasAgent || !field.equals("resources")))
                .forEach(field -> container.set(field, model.get(field)));
        String print = "if [ -f \"$0\" ]; then cat \"$0\"; fi";
        container.set(
                "command",
                Json.array(List.of("sh", "-c", print, experiment.layout().resultFile())));
        Containers.addMounts(container, experiment.managedMounts().subList(0, 1));
        return closing(COLLECTOR, Role.COLLECT, COLLECTOR, container, Values.NONE);
    }

    private static Stage closing(String name, Role role, String task, ObjectNode container, Values inputs) {
        return new Stage(
                name, role, task, List.of(), container, inputs, Values.NONE, List.of(), Optional.of(CLOSING_LIMIT));
    }

    private ObjectNode equipped(ObjectNode container) {
        container.put("name", Kubebench.MAIN);
        Containers.addVariables(container, experiment.layout().variables());
        Containers.addMounts(container, experiment.managedMounts());
        return container;
    }
}
