package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.host.Agent;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import dev.settle.kubebench.model.Layout;
import dev.settle.kubebench.model.Numbers;
import dev.settle.text.Csv;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Kubebench's {@code reporter csv}: adds one run's result.json to a CSV file as a row. */
public final class ReportAgent implements Agent<ReportAgent.Request> {
    public static final String NAME = "kubebench-report";
    /** Holds the result's path below the experiment's result folder. */
    public static final String INPUT = "KUBEBENCH_REPORT_INPUT";
    /** Holds the report's path below the experiment volume. */
    public static final String OUTPUT = "KUBEBENCH_REPORT_OUTPUT";

    private static final int RESULT_BYTES = 1 << 20;

    /** The paths are in the environment. */
    public record Request(String experimentId) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Request> requestType() {
        return Request.class;
    }

    @Override
    public String run(Request request, Host host) throws IOException {
        Path input = onVolume(host, new Layout(request.experimentId()).resultPath(), INPUT);
        Path report = onVolume(host, Layout.ROOT, OUTPUT);
        if (host.simulated() && !Files.exists(input)) {
            host.log("the sandbox ran no container, so there is no result to report");
            return "";
        }
        Map<String, String> row = row(input);
        Path folder = Files.createDirectories(Objects.requireNonNull(report.getParent()));
        // The lock has a file of its own, because the report may be replaced.
        try (FileChannel lock = FileChannel.open(
                folder.resolve("." + report.getFileName() + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            var unused = lock.lock();
            add(row, report);
        }
        return "";
    }

    private static Path onVolume(Host host, String folder, String variable) throws IOException {
        Path path =
                Path.of(folder, host.environment().getOrDefault(variable, "")).normalize();
        if (!path.startsWith(Layout.ROOT) || path.equals(Path.of(Layout.ROOT))) {
            throw new IOException(path + " is not a file on the experiment volume");
        }
        return host.path(path.toString());
    }

    private static Map<String, String> row(Path input) throws IOException {
        if (Files.size(input) > RESULT_BYTES) {
            throw new IOException(input + " is larger than 1 MiB");
        }
        JsonNode result;
        try {
            result = Json.parse(Files.readString(input));
        } catch (IllegalArgumentException e) {
            throw new IOException(input + " is " + e.getMessage(), e);
        }
        if (!result.isObject() || result.isEmpty()) {
            throw new IOException(input + " is not a JSON object with something in it");
        }
        Map<String, String> row = new LinkedHashMap<>();
        result.properties().forEach(field -> row.put(Csv.cell(field.getKey()), cell(field.getValue())));
        return row;
    }

    private static String cell(JsonNode value) {
        return value.isDouble() && Double.isFinite(value.asDouble())
                ? Numbers.exact(value.asDouble())
                : Csv.cell(value.asText(""));
    }

    /** The file is replaced as a whole, so that a kill leaves no half row and a new key gets its column. */
    private static void add(Map<String, String> row, Path report) throws IOException {
        List<List<String>> rows =
                new ArrayList<>(Files.exists(report) ? Csv.read(Files.readString(report)) : List.of());
        List<String> header = new ArrayList<>(rows.isEmpty() ? List.of() : rows.remove(0));
        header.addAll(row.keySet().stream().filter(key -> !header.contains(key)).toList());
        rows.replaceAll(old -> Stream.concat(old.stream(), Stream.generate(() -> ""))
                .limit(Math.max(old.size(), header.size()))
                .toList());
        rows.add(0, header);
        rows.add(header.stream().map(key -> row.getOrDefault(key, "")).toList());
        AtomicFiles.write(report, Csv.write(rows), AtomicFiles.READABLE);
    }
}
