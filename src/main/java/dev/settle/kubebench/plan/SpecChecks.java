package dev.settle.kubebench.plan;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Spelling;
import dev.settle.job.Sizes;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.LogPattern;
import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Task;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Everything that can be found wrong with a KubebenchJob without a cluster. */
public final class SpecChecks {
    /** With a clean-up step for each, this stays under the 200 templates that Argo takes. */
    private static final int MOST_TASKS = 64;

    private static final int MOST_METRICS = 100;
    private static final int SPEC_BYTES = 256 * 1024;
    private static final int ARGUMENT_BYTES = 32 * 1024;

    /** The rest of etcd's 1.5 MiB is for the status: its setup, tasks, outputs or mirrored Workflow, and messages. */
    private static final int JOB_KIB = 512;

    private static final Pattern TASK_NAME = Pattern.compile("[a-zA-Z0-9][-a-zA-Z0-9]{0,99}");
    /** Kubebench's generated steps and settle's. A manifest that avoids them works with both. */
    private static final List<String> STEP_SUFFIXES =
            List.of("-config", "-create", "-autowatch", KubebenchStatus.CLEANUP);

    private final Experiment experiment;
    private final KubebenchSpec spec;
    private final Problems problems = new Problems();

    private SpecChecks(Experiment experiment) {
        this.experiment = experiment;
        this.spec = experiment.spec();
    }

    /** Before the engine and the config are known. */
    public static List<Problem> of(KubeObject job) {
        Engine engine = Objects.requireNonNullElse(job.spec(KubebenchSpec.class).engine(), Engine.ARGO);
        return new SpecChecks(Experiment.of(job, KubebenchConfig.NONE, engine, null, null)).check(false);
    }

    /** Once they are. */
    public static List<Problem> of(Experiment experiment) {
        List<Problem> problems = new SpecChecks(experiment).check(true);
        return problems.isEmpty() ? Rendering.problems(experiment) : problems;
    }

    private List<Problem> check(boolean configured) {
        if (spec.tasks().size() > MOST_TASKS || Json.size(experiment.job().at("/spec")) > SPEC_BYTES) {
            return List.of(new Problem("spec", "a job may have at most " + MOST_TASKS + " tasks and 256 KiB of spec"));
        }
        Sizes.withoutStatusOver(JOB_KIB, experiment.job())
                .forEach(large -> problems.add(large.path(), large.message()));
        problems.unless(!spec.tasks().isEmpty(), "spec.tasks", "there is no task to run");
        problems.parsing(spec.timeout(), "spec.timeout", Task::limit);
        references();
        TaskGraph graph = new TaskGraph(spec.tasks());
        graph(graph);
        arguments();
        volumes();
        metrics();
        TaskChecks tasks = new TaskChecks(experiment, graph, problems, configured);
        Problems.each(spec.tasks(), "spec.tasks", tasks::check);
        return problems.list();
    }

    private void references() {
        Map<String, Optional<String>> names = new TreeMap<>(Map.of(
                "spec.serviceAccountName",
                        Optional.ofNullable(spec.serviceAccountName()).filter(name -> !name.isEmpty()),
                "spec.after", Optional.ofNullable(spec.after()),
                "spec.queue.name", Optional.ofNullable(spec.queue()).map(Queue::name)));
        names.forEach((path, name) -> name.filter(given -> !Names.isDnsSubdomain(given))
                .ifPresent(given -> problems.add(path, Spelling.quote(given) + " is not a valid name")));
        problems.unless(!experiment.job().name().equals(spec.after()), "spec.after", "a job cannot wait for itself");
    }

    private void graph(TaskGraph graph) {
        List<String> names = spec.tasks().stream().map(Task::name).toList();
        Map<String, String> reserved = new HashMap<>();
        List.of(Workflows.ENTRYPOINT, Workflows.EXIT, Stages.COLLECTOR)
                .forEach(name -> reserved.put(name, "a step of every job"));
        spec.tasks().stream()
                .filter(task -> task.creates().isPresent())
                .forEach(task -> STEP_SUFFIXES.forEach(suffix -> reserved.put(
                        task.name() + suffix, "a step of the resource task " + Spelling.quote(task.name()))));
        Set<String> seen = new HashSet<>();
        Problems.each(spec.tasks(), "spec.tasks", (task, path) -> {
            String name = Spelling.quote(task.name());
            problems.unless(
                    TASK_NAME.matcher(task.name()).matches(),
                    path + ".name",
                    name + " is not a task name: use up to 100 letters, digits and dashes");
            problems.unless(
                    experiment.engine() == Engine.JOBS
                            || task.dependencies().isEmpty()
                            || !task.name().matches("\\d.*"),
                    path + ".name",
                    "Argo refuses a name that starts with a digit on a task with dependencies");
            problems.once(seen, task.name(), path + ".name", "a task named");
            problems.unless(
                    !reserved.containsKey(task.name()),
                    path + ".name",
                    name + " clashes with the name reserved for " + reserved.get(task.name()));
            Problems.each(
                    task.dependencies(),
                    path + ".dependencies",
                    (dependency, at) -> problems.unless(
                            names.contains(dependency),
                            at,
                            "there is no task " + Spelling.quote(dependency) + Spelling.hint(dependency, names)));
        });
        for (List<String> cycle : graph.cycles()) {
            problems.add(
                    "spec.tasks[" + names.indexOf(cycle.get(0)) + "].dependencies",
                    "these tasks wait for each other in a cycle: " + String.join(" -> ", cycle));
        }
    }

    private void arguments() {
        ValueChecks.names(spec.args(), "spec.arguments", experiment.engine(), problems);
        problems.unless(
                Json.size(spec.parameters()) <= ARGUMENT_BYTES, "spec.arguments", "the parameters are over 32 KiB");
        Problems.each(spec.args().parameters(), "spec.arguments.parameters", (parameter, path) -> {
            problems.unless(parameter.given().isPresent(), path, "has no value");
            problems.unless(
                    parameter.valueFrom() == null, path + ".valueFrom", "an argument takes a value, not valueFrom");
        });
    }

    private void volumes() {
        Set<String> seen = new HashSet<>();
        problems.once(
                seen,
                experiment.experimentVolume().path("name").asText(),
                "spec.managedVolumes.experimentVolume.name",
                "a volume named");
        problems.once(
                seen,
                experiment.workflowVolume().path("name").asText(),
                "spec.managedVolumes.workflowVolume.name",
                "a volume named");
        Problems.each(
                spec.volumes(),
                "spec.volumes",
                (volume, path) -> problems.once(seen, volume.path("name").asText(), path + ".name", "a volume named"));
    }

    private void metrics() {
        problems.unless(spec.metrics().size() <= MOST_METRICS, "spec.metrics", "there may be at most " + MOST_METRICS);
        List<String> names = spec.tasks().stream().map(Task::name).toList();
        Set<String> seen = new HashSet<>();
        Problems.each(spec.metrics(), "spec.metrics", (metric, path) -> {
            String task = metric.task();
            problems.unless(
                    metric.name().matches("\\P{Cntrl}{1,120}"),
                    path + ".name",
                    "must be 1 to 120 printable characters");
            problems.once(
                    seen, task == null ? metric.name() : task + "/" + metric.name(), path + ".name", "a metric named");
            problems.parsing(metric.pattern(), path + ".pattern", LogPattern::compile);
            problems.parsing(metric.tolerance(), path + ".tolerance", Numbers::fraction);
            problems.unless(
                    metric.tolerance() == null || metric.better() != null,
                    path + ".tolerance",
                    "has no effect without better: higher or better: lower");
            if (task != null) {
                problems.unless(
                        names.contains(task),
                        path + ".task",
                        "there is no task " + Spelling.quote(task) + Spelling.hint(task, names));
                boolean unwatched = spec.tasks().stream()
                        .filter(other -> other.name().equals(task))
                        .anyMatch(other -> other.creates()
                                .filter(resource -> resource.settings().autoWatch() == null)
                                .isPresent());
                problems.unless(
                        !unwatched, path + ".task", "a resource task reports numbers only if it has options.autoWatch");
            }
        });
    }
}
