package dev.settle.kubebench.results;

import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.model.Verdict;
import dev.settle.text.Csv;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Results for other programs. */
public final class Exports {
    private Exports() {}

    /** A line for each row. A metric has two columns: its median, and its spread. */
    public static String csv(Results results) {
        List<String> parameters = results.parameterNames();
        List<String> metrics = results.metricNames();
        List<String> header = new ArrayList<>(List.of("benchmark", "run", "started", "verdict", "trials"));
        header.addAll(parameters);
        metrics.forEach(metric -> header.addAll(List.of(metric, metric + "_spread")));
        header.addAll(List.of("hardware", "images"));
        List<List<String>> lines = new ArrayList<>(List.of(header));
        for (Row row : results.rows()) {
            List<String> line = new ArrayList<>(List.of(
                    row.benchmark(),
                    row.run(),
                    Objects.toString(row.startedAt(), ""),
                    row.state(),
                    String.valueOf(row.trials().size())));
            parameters.forEach(name -> line.add(row.parameters().getOrDefault(name, "")));
            for (String metric : metrics) {
                Series series = row.metrics().get(metric);
                line.add(series == null ? "" : Numbers.exact(series.median()));
                line.add(series == null || series.samples().size() < 2 ? "" : Numbers.exact(series.spread()));
            }
            line.addAll(List.of(String.join("; ", row.hardware()), String.join(" ", row.images())));
            lines.add(line);
        }
        return Csv.write(lines.stream()
                .map(line -> line.stream().map(Csv::cell).toList())
                .toList());
    }

    /** Prometheus' text format, with a sample for each trial that is over. */
    public static String prometheus(Results results) throws IOException {
        GaugeSnapshot.Builder values =
                GaugeSnapshot.builder().name("kubebench_result").help("A number that a benchmark measured.");
        GaugeSnapshot.Builder verdicts =
                GaugeSnapshot.builder().name("kubebench_succeeded").help("1 if the trial succeeded, and 0 if not.");
        for (Row row : results.rows()) {
            for (Trial trial : row.trials()) {
                if (trial.verdict().isOver() && !row.simulated()) {
                    Labels labels = labels(row, trial);
                    verdicts.dataPoint(point(labels, trial.verdict() == Verdict.Succeeded ? 1 : 0));
                    trial.metrics()
                            .forEach((name, value) -> values.dataPoint(point(labels.add("metric", name), value)));
                }
            }
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create()
                .write(text, MetricSnapshots.of(values.build(), verdicts.build()), EscapingScheme.UNDERSCORE_ESCAPING);
        return text.toString(StandardCharsets.UTF_8);
    }

    private static GaugeDataPointSnapshot point(Labels labels, double value) {
        return GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
    }

    private static Labels labels(Row row, Trial trial) {
        Map<String, String> labels = new TreeMap<>(Map.of(
                "benchmark", row.benchmark(),
                "namespace", row.namespace(),
                "run", row.run(),
                "experiment", Objects.requireNonNullElse(trial.experimentId(), trial.name())));
        row.parameters().forEach((name, value) -> labels.put("param_" + name.replace('-', '_'), value));
        return Labels.of(List.copyOf(labels.keySet()), List.copyOf(labels.values()));
    }
}
