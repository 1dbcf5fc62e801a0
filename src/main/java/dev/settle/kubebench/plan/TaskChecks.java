package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.agent.Awaiting;
import dev.settle.kubebench.agent.Blueprint;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.FieldCondition;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The checks of each task's container or manifest. */
final class TaskChecks {
    private static final int MOST_COPIES = 1000;
    /** The manifest travels in a variable, and Linux allows one 128 KiB. */
    private static final int MANIFEST_BYTES = 96 * 1024;

    private final Experiment experiment;
    private final Problems problems;
    private final ValueChecks values;
    private final boolean configured;

    /** @param configured whether the config's volumes are known */
    TaskChecks(Experiment experiment, TaskGraph graph, Problems problems, boolean configured) {
        this.experiment = experiment;
        this.problems = problems;
        this.values = new ValueChecks(experiment, graph, problems);
        this.configured = configured;
    }

    void check(Task task, String path) {
        try {
            Tags.fill(Json.tree(task.in()), experiment.globals());
            Tags.fill(Json.tree(List.of(task, experiment.volumes())), experiment.variables(task.in(), Map.of()));
        } catch (BadInputException e) {
            problems.add(path, String.valueOf(e.getMessage()));
            return;
        }
        problems.parsing(task.timeout(), path + ".timeout", Task::limit);
        JsonNode container = task.container();
        if (container != null) {
            container(task, container, path + ".container");
        }
        task.creates().ifPresent(resource -> resource(task, resource, path + ".resource"));
        problems.unless(container != null || task.resource() != null, path, "needs a container or a resource");
        values.check(task, path);
    }

    private void container(Task task, JsonNode container, String path) {
        Optional<Reporter> reporter = Reporter.in(task);
        problems.unless(
                reporter.isPresent() || !container.path("image").asText().isEmpty(), path, "needs an image");
        reporter.ifPresent(found -> {
            problems.unless(
                    found.isComplete(), path, "reporter csv takes --input-file and --output-file, and nothing else");
            problems.unless(
                    !configured || experiment.sharesFiles(),
                    path,
                    "reporter csv reads and writes the experiment volume, which is an emptyDir that no other task sees;"
                            + " set managedVolumes.experimentVolume, or drop the task and use settle kubebench results -o csv");
        });
        mounts(Json.items(container.path("volumeMounts")), path + ".volumeMounts");
        boolean writesOutputs = task.out().parameters().stream()
                .anyMatch(output -> output.file().isPresent());
        if (experiment.engine() == Engine.JOBS && writesOutputs) {
            problems.unless(
                    reporter.isEmpty() && !container.path("command").isEmpty(),
                    path + ".command",
                    "the jobs engine reads outputs only from a container with a command of its own; give one, or use --engine argo");
        }
    }

    private void mounts(List<JsonNode> mounts, String path) {
        List<String> volumes = experiment.volumes().stream()
                .map(volume -> volume.path("name").asText())
                .toList();
        Set<String> places = new HashSet<>();
        Problems.each(mounts, path, (mount, at) -> {
            String name = mount.path("name").asText();
            problems.unless(
                    volumes.contains(name),
                    at + ".name",
                    "there is no volume " + Spelling.quote(name) + Spelling.hint(name, volumes));
            problems.once(places, mount.path("mountPath").asText(), at + ".mountPath", "a mount at");
        });
    }

    private void resource(Task task, Task.Resource resource, String path) {
        Task.Options options = resource.settings();
        mounts(resource.volumeMounts(), path + ".volumeMounts");
        problems.unless(options.copies() <= MOST_COPIES, path + ".options.numCopies", "may be at most " + MOST_COPIES);
        Task.AutoWatch watch = options.autoWatch();
        if (watch != null) {
            String at = path + ".options.autoWatch.";
            problems.parsing(known(task, watch.timeout()), at + "timeout", Task::limit);
            problems.parsing(known(task, watch.successCondition()), at + "successCondition", FieldCondition::parse);
            problems.parsing(known(task, watch.failureCondition()), at + "failureCondition", FieldCondition::parse);
        }
        String manifest = resource.manifest();
        if (manifest == null) {
            Task.ManifestFrom from = resource.manifestFrom();
            problems.unless(
                    from != null && from.path().startsWith("/"),
                    path,
                    "needs a manifest, or manifestFrom with an absolute path");
        } else if (Json.size(manifest) + 5 * StringUtils.countMatches(manifest, '$') > MANIFEST_BYTES) {
            problems.add(path + ".manifest", "is over 96 KiB; put it on a volume and use manifestFrom");
        } else {
            manifest(task, manifest, watch, path);
        }
    }

    /** Null if the text depends on another task's output. */
    private @Nullable String known(Task task, @Nullable String text) {
        String filled = text == null ? null : Tags.fill(text, experiment.variables(task.in(), Map.of()));
        return filled != null && Tags.in(filled).isEmpty() ? filled : null;
    }

    private void manifest(Task task, String manifest, Task.@Nullable AutoWatch watch, String path) {
        try {
            List<Document> documents = Tags.parse(manifest, "manifest", experiment.variables(task.in(), Map.of()));
            Blueprint.check(documents);
            if (watch != null) {
                Awaiting.plan(documents.stream().map(Document::json).toList(), watch);
            }
        } catch (BadInputException e) {
            problems.add(path + ".manifest", String.valueOf(e.getMessage()));
        }
    }
}
