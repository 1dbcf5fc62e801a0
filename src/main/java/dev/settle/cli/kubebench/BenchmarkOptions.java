package dev.settle.cli.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.Features;
import dev.settle.cli.OptionalFileOptions;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.job.Jobs;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Queue.Scheduler;
import dev.settle.kubebench.plan.SpecChecks;
import dev.settle.kubebench.runs.Grid;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which benchmarks, from files or from flags, and what the command line changes in them. */
final class BenchmarkOptions {
    @Mixin
    private final OptionalFileOptions input = new OptionalFileOptions();

    @Option(
            names = "--image",
            order = 1,
            paramLabel = "IMAGE",
            description = "Instead of -f: run one container of this image.")
    private @Nullable String image;

    @Option(
            names = "--name",
            order = 2,
            paramLabel = "NAME",
            description = "The name of that benchmark (default: benchmark).")
    private @Nullable String name;

    @Parameters(paramLabel = "COMMAND", description = "After --, the command of that container.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--metric",
            order = 3,
            paramLabel = "NAME=REGEX",
            description = "Take a number from the log with the expression's first group; repeatable.")
    private Map<String, String> patterns = new LinkedHashMap<>();

    @Option(
            names = "--param",
            order = 4,
            paramLabel = "NAME=A,B",
            description = "Set an argument. Several values make a sweep; repeatable.")
    private List<String> parameters = new ArrayList<>();

    @Option(
            names = "--engine",
            order = 5,
            paramLabel = "ENGINE",
            description = "argo or jobs (default: argo if the cluster has it, which render assumes).")
    private @Nullable Engine engine;

    @Option(
            names = "--queue",
            order = 6,
            paramLabel = "NAME",
            description = "Submit through this queue; kueue/NAME or volcano/NAME says whose it is.")
    private @Nullable String queue;

    @Option(
            names = "--config",
            order = 7,
            paramLabel = "FILE",
            description = "A kubebenchconfig.yaml with defaults for the agent and the volumes.")
    private @Nullable Path config;

    /** The benchmarks, and the other objects of their files. */
    record Given(List<KubeObject> benchmarks, ManifestSet manifests) {
        /** The other objects, such as a service account and its Role, and then these jobs. */
        List<KubeObject> withOthers(List<KubeObject> jobs) {
            // Only the name of the kind is used before a cluster is asked for the rest.
            Stream<KubeObject> others = manifests.others().stream()
                    .map(other -> new KubeObject(new Kind("", "", other.kind(), "", true), (ObjectNode) other.json()));
            return Stream.concat(others, jobs.stream()).toList();
        }
    }

    boolean isEmpty() {
        return input.files().isEmpty()
                && image == null
                && name == null
                && command.isEmpty()
                && patterns.isEmpty()
                && parameters.isEmpty()
                && engine == null
                && queue == null
                && config == null;
    }

    Grid grid() {
        return Grid.parse(parameters);
    }

    /** @param namespace for objects that name none */
    Given read(Session session, Supplier<String> namespace) {
        if (input.files().isEmpty() == (image == null)) {
            throw new BadInputException("give either -f FILE or --image IMAGE");
        } else if (image == null && (name != null || !command.isEmpty())) {
            throw new BadInputException("--name and a command go with --image, not with -f");
        }
        ManifestSet manifests = image != null
                ? session.made(List.of(fromFlags(image, namespace.get())))
                : ManifestSet.read(
                        input.files(),
                        session.terminal().in(),
                        Features.reconcilers(),
                        namespace.get(),
                        session.explicitNamespace().isPresent());
        if (manifests.managed().isEmpty()
                || !manifests.managed().stream()
                        .allMatch(object -> object.kind().equals(Kubebench.KIND))) {
            throw new BadInputException(
                    "the files must hold a KubebenchJob, and none of settle's other kinds; apply takes any mix");
        }
        KubebenchConfig defaults = config == null ? KubebenchConfig.NONE : KubebenchConfig.of(Manifests.read(config));
        List<KubeObject> benchmarks = manifests.managed().stream()
                .map(benchmark -> changed(benchmark, defaults))
                .toList();
        for (KubeObject benchmark : benchmarks) {
            manifests.source(benchmark).ifPresent(source -> source.refuse(SpecChecks.of(benchmark)));
        }
        return new Given(benchmarks, manifests);
    }

    private KubeObject fromFlags(String containerImage, String namespace) {
        JsonNode container = Json.object(
                "image", containerImage,
                "command", command.isEmpty() ? null : command.stream().map(Jobs::literal).toList());
        List<ObjectNode> arguments = grid().values().entrySet().stream()
                .map(axis -> Json.object(
                        "name", axis.getKey(), "value", axis.getValue().get(0)))
                .toList();
        JsonNode spec = Json.object(
                "arguments", arguments.isEmpty() ? null : Json.object("parameters", arguments),
                "tasks", List.of(Json.object("name", "run", "container", container)));
        return KubeObject.of(
                Kubebench.KIND.ref(namespace, Objects.requireNonNullElse(name, "benchmark")), "spec", spec);
    }

    private KubeObject changed(KubeObject benchmark, KubebenchConfig defaults) {
        ObjectNode spec = defaults.fill(benchmark.at("/spec"));
        spec.setAll(Json.object("engine", engine, "queue", queue == null ? null : parseQueue(queue)));
        patterns.forEach((metric, pattern) -> {
            ArrayNode metrics = spec.withArrayProperty("metrics");
            Json.items(metrics).stream()
                    .filter(entry -> entry.path("name").asText().equals(metric))
                    .map(ObjectNode.class::cast)
                    .findFirst()
                    .orElseGet(() -> metrics.addObject().put("name", metric))
                    .put("pattern", pattern);
        });
        return benchmark.with("spec", spec);
    }

    private static Queue parseQueue(String text) {
        return Stream.of(Scheduler.values())
                .filter(scheduler -> text.startsWith(scheduler.name().toLowerCase(Locale.ROOT) + "/"))
                .map(scheduler -> new Queue(StringUtils.substringAfter(text, "/"), scheduler))
                .findFirst()
                .orElse(new Queue(text, null));
    }
}
