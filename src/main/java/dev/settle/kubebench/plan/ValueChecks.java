package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checks of inputs, outputs and the variables that refer to them. */
final class ValueChecks {
    private static final Pattern NAME = Pattern.compile("[-a-zA-Z0-9_]{1,128}");

    private final Experiment experiment;
    private final TaskGraph graph;
    private final Problems problems;
    private final Set<String> globalNames = new HashSet<>();

    ValueChecks(Experiment experiment, TaskGraph graph, Problems problems) {
        this.experiment = experiment;
        this.graph = graph;
        this.problems = problems;
        experiment.spec().tasks().forEach(task -> globalNames.addAll(Stages.generatedOutputs(task)));
    }

    static void names(Values values, String path, Engine engine, Problems problems) {
        Set<String> parameters = new HashSet<>();
        Problems.each(
                values.parameters(),
                path + ".parameters",
                (parameter, at) -> name(parameter.name(), parameters, at + ".name", problems));
        Set<String> artifacts = new HashSet<>();
        Problems.each(
                values.artifacts(),
                path + ".artifacts",
                (artifact, at) -> name(artifact.path("name").asText(), artifacts, at + ".name", problems));
        problems.unless(
                engine == Engine.ARGO || values.artifacts().isEmpty(),
                path + ".artifacts",
                "the jobs engine cannot move artifacts; pass the files on a volume, or use --engine argo");
        problems.unless(
                values.result() == null,
                path + ".result",
                "no task can read another's result; give an output a globalName");
    }

    private static void name(String name, Set<String> seen, String path, Problems problems) {
        problems.unless(
                NAME.matcher(name).matches(),
                path,
                Spelling.quote(name) + " is not a name of letters, digits, - and _");
        problems.once(seen, name, path, "one named");
    }

    void check(Task task, String path) {
        names(task.in(), path + ".inputs", experiment.engine(), problems);
        names(task.out(), path + ".outputs", experiment.engine(), problems);
        Problems.each(task.in().parameters(), path + ".inputs.parameters", (input, at) -> {
            problems.unless(
                    input.given().isPresent() || experiment.spec().args().hasParameter(input.name()),
                    at,
                    "has no value, no default and no argument named " + Spelling.quote(input.name()));
            problems.unless(
                    input.valueFrom() == null, at + ".valueFrom", "an input takes a value or a default, not valueFrom");
        });
        Problems.each(task.out().parameters(), path + ".outputs.parameters", this::output);

        Set<String> known = new TreeSet<>(experiment.globals().keySet());
        graph.ancestors(task).forEach(ancestor -> outputsOf(ancestor).forEach(name -> known.add(Tags.OUTPUT + name)));
        variables(Json.tree(task.in()), known, path + ".inputs");
        task.in().parameters().forEach(input -> known.add(Tags.INPUT + input.name()));
        variables(Json.tree(task.out()), known, path + ".outputs");
        Optional.ofNullable(task.container()).ifPresent(container -> variables(container, known, path + ".container"));
        task.creates().ifPresent(resource -> variables(Json.tree(resource), known, path + ".resource"));
    }

    private void output(Values.Parameter output, String path) {
        Values.ValueFrom from = output.valueFrom();
        boolean onlyPath = from != null
                && from.path() != null
                && from.jsonPath() == null
                && from.jqFilter() == null
                && from.parameter() == null;
        problems.unless(
                from == null ? output.value() != null : onlyPath && output.value() == null,
                path,
                "needs either value or valueFrom.path; jsonPath, jqFilter and parameter do not work for a container");
        Optional.ofNullable(output.globalName())
                .ifPresent(name -> name(name, globalNames, path + ".globalName", problems));
    }

    private static List<String> outputsOf(Task task) {
        Stream<String> own = task.out().parameters().stream().flatMap(output -> Stream.ofNullable(output.globalName()));
        return Stream.concat(own, Stages.generatedOutputs(task).stream()).toList();
    }

    private void variables(JsonNode tree, Set<String> known, String path) {
        for (String name : Tags.in(tree)) {
            if (known.contains(name)) {
                continue;
            }
            if (name.startsWith(Tags.OUTPUT)) {
                problems.add(
                        path, Tags.of(name) + " is not the globalName of an output of a task that this one depends on");
            } else if (name.startsWith(Tags.INPUT) || name.startsWith(Tags.ARGUMENT)) {
                String hint = Spelling.nearest(name, known)
                        .map(nearest -> "; did you mean " + Tags.of(nearest) + "?")
                        .orElse("");
                problems.add(path, Tags.of(name) + " is not defined here" + hint);
            } else if (name.startsWith("tasks.") || name.startsWith("steps.") || name.startsWith("item")) {
                problems.add(path, Tags.of(name) + " has no value in a task; pass data through an output's globalName");
            } else {
                problems.unless(
                        experiment.engine() == Engine.ARGO,
                        path,
                        "the jobs engine has no value for " + Tags.of(name) + "; use --engine argo");
            }
        }
    }
}
