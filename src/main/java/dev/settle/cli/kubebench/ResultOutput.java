package dev.settle.cli.kubebench;

import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.kubebench.compare.Comparison;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.report.HtmlReport;
import dev.settle.kubebench.results.Exports;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How results are printed. */
final class ResultOutput {
    private static final int METRIC_COLUMNS = 6;

    @Option(
            names = {"-o", "--output"},
            order = 800,
            paramLabel = "FORMAT",
            description = "table (default), wide, json, yaml, csv, prometheus, html or name.")
    private Format format = Format.TABLE;

    @Option(
            names = "--html",
            order = 801,
            paramLabel = "FILE",
            description = "Also write a report with plots to this file.")
    private @Nullable Path html;

    @Option(names = "--no-headers", order = 802, description = "Print tables without their first line.")
    private boolean noHeaders;

    private enum Format {
        TABLE,
        WIDE,
        JSON,
        YAML,
        CSV,
        PROMETHEUS,
        HTML,
        NAME
    }

    boolean isTable() {
        return format == Format.TABLE || format == Format.WIDE;
    }

    /** Before a run, so that a wrong path does not show only after hours. */
    void check() {
        if (html != null
                && (Files.isDirectory(html)
                        || !Files.isWritable(
                                Objects.requireNonNull(html.toAbsolutePath().getParent())))) {
            throw new BadInputException("--html " + html + " cannot be written; name a file in a folder that exists");
        }
    }

    /** @param kept every kept run of these benchmarks, read only for a report */
    void print(Terminal terminal, Results results, Supplier<Results> kept, Optional<Comparison> comparison)
            throws IOException {
        switch (format) {
            case JSON -> terminal.out().print(Json.pretty(results));
            case YAML -> terminal.out().print(Json.yaml(results));
            case CSV -> terminal.out().print(Terminal.clean(Exports.csv(results)));
            case PROMETHEUS -> terminal.out().print(Terminal.clean(Exports.prometheus(results)));
            case HTML -> terminal.out().print(HtmlReport.of(results, kept.get(), comparison));
            case NAME ->
                results.rows()
                        .forEach(row -> row.trials()
                                .forEach(trial -> terminal.print("kubebenchjob.kubeflow.org/" + trial.name())));
            case TABLE, WIDE -> tables(terminal, results);
        }
        terminal.out().flush();
        results.rows().forEach(row -> row.notes().forEach(note -> terminal.say("note: " + row.title() + ": " + note)));
        if (html != null) {
            Files.writeString(html, HtmlReport.of(results, kept.get(), comparison));
        }
    }

    /** One for each benchmark, since each has columns of its own. */
    private void tables(Terminal terminal, Results results) {
        List<Results> benchmarks = results.byBenchmark();
        boolean namespaces =
                results.rows().stream().map(Row::namespace).distinct().count() > 1;
        for (int i = 0; i < benchmarks.size(); i++) {
            if (i > 0) {
                terminal.print("");
            }
            table(benchmarks.get(i), namespaces).print(terminal, !noHeaders);
            int hidden = benchmarks.get(i).metricNames().size() - METRIC_COLUMNS;
            if (hidden > 0 && format != Format.WIDE) {
                terminal.say("-o wide shows " + hidden + " more metrics");
            }
        }
    }

    private Table table(Results results, boolean namespaces) {
        boolean wide = format == Format.WIDE;
        List<Map.Entry<String, Function<Row, String>>> columns = new ArrayList<>();
        BiConsumer<String, Function<Row, String>> column =
                (header, cell) -> columns.add(Map.entry(header.toUpperCase(Locale.ROOT), cell));
        if (namespaces) {
            column.accept("namespace", Row::namespace);
        }
        column.accept("benchmark", Row::benchmark);
        column.accept("run", Row::run);
        for (String name : wide ? results.parameterNames() : results.varyingParameters()) {
            column.accept(name, row -> row.parameters().getOrDefault(name, "-"));
        }
        column.accept("verdict", Row::state);
        column.accept(
                "trials",
                row -> row.trials().stream()
                                .filter(trial -> trial.verdict() == Verdict.Succeeded)
                                .count() + "/" + row.trials().size());
        results.metricNames().stream()
                .limit(wide ? Long.MAX_VALUE : METRIC_COLUMNS)
                .forEach(name -> column.accept(
                        name,
                        row -> Optional.ofNullable(row.metrics().get(name))
                                .map(Series::describe)
                                .orElse("-")));
        if (wide) {
            column.accept("nodes", row -> String.join(",", row.nodes()));
            column.accept("hardware", row -> String.join("; ", row.hardware()));
            column.accept("images", row -> String.join(",", row.images()));
        }
        Table table = new Table(columns.stream()
                .map(header -> Terminal.clean(header.getKey()).replaceAll("\\s", " "))
                .toList());
        results.rows()
                .forEach(row -> table.row(
                        columns.stream().map(cell -> cell.getValue().apply(row)).toArray()));
        return table;
    }
}
