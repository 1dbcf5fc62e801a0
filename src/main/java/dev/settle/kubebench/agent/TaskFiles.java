package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Causes;
import dev.settle.host.Host;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Layout;
import dev.settle.kubebench.model.Termination;
import dev.settle.kubebench.model.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a resource task leaves on the managed volumes, in Kubebench's places and formats. */
record TaskFiles(Host host, TaskScope scope) {
    /** Where Kubebench's post-processors look for the manifest. */
    private static final String LAST_MANIFEST = "kf-job-manifest.yaml";

    void created(List<KubeObject> objects) {
        String manifest = objects.stream()
                .filter(object -> !object.kind().equals(Kind.SECRET))
                .map(Json::yaml)
                .collect(Collectors.joining("---\n"));
        write(layout().configPath() + "/" + scope.task() + ".yaml", manifest);
        write(layout().configPath() + "/" + LAST_MANIFEST, manifest);
        writeLines(CreateRequest.CREATED, objects.stream().map(object -> reference(object.ref())));
    }

    void watched(Map<Ref, CopyResult> results) {
        writeLines(
                CreateRequest.WATCHED,
                results.entrySet().stream()
                        .map(result -> Json.object(
                                "resourceRef", reference(result.getKey()),
                                "status", status(result.getValue().verdict()))));
    }

    private static String status(Verdict verdict) {
        return switch (verdict) {
            case Succeeded -> "Success";
            case Failed -> "Failure";
            case Timeout -> "Timeout";
            default -> "Unknown";
        };
    }

    private static JsonNode reference(Ref ref) {
        Kind kind = ref.kind();
        return Json.object(
                "group", kind.group(),
                "version", kind.version(),
                "kind", kind.name(),
                "name", ref.name(),
                "namespace", ref.namespace());
    }

    /** The termination message that carries those of these files that exist. */
    String report(Map<String, String> outputs) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (Map.Entry<String, String> output : outputs.entrySet()) {
            Path file = host.path(output.getValue());
            if (Files.isRegularFile(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    texts.put(output.getKey(), new String(in.readNBytes(Termination.LIMIT), StandardCharsets.UTF_8));
                }
            }
        }
        String report = Termination.encode(texts);
        if (Termination.isFull(report)) {
            throw new IOException(Termination.TOO_MUCH);
        }
        return report;
    }

    private void writeLines(String suffix, Stream<JsonNode> lines) {
        write(
                layout().workflowPath() + "/" + scope.task() + suffix,
                lines.map(line -> Json.text(line) + "\n").collect(Collectors.joining()));
    }

    /** A volume that the agent's user may not write to is no reason to lose the benchmark. */
    private void write(String path, String content) {
        try {
            AtomicFiles.write(host.path(path), content, AtomicFiles.READABLE);
        } catch (IOException e) {
            host.log("could not write " + Causes.of(e));
        }
    }

    private Layout layout() {
        return new Layout(scope.experimentId());
    }
}
