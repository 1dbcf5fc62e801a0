package dev.settle.kubebench.report;

import static dev.settle.kubebench.report.Markup.plain;
import static dev.settle.kubebench.report.Markup.styled;

import dev.settle.kubebench.compare.Comparison;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page: for each benchmark its rows, what went wrong, and each metric's spread and history. */
public final class HtmlReport {
    private static final int MOST_METRICS = 40;
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Benchmark results</title>
            <style>
            :root { color-scheme: light dark; --soft: #7a828c; --rule: #8884; }
            body { font: 15px/1.5 system-ui, sans-serif; max-width: 1120px; margin: 2rem auto; padding: 0 1rem; }
            h2 { margin-top: 2.5rem; } h3 { margin: 2rem 0 .5rem; } h2, h3, dd, li { overflow-wrap: anywhere; }
            small, dt, figcaption, th { color: var(--soft); font-weight: 400; } small { font-size: 14px; }
            .scroll { overflow-x: auto; } table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
            th, td { padding: .3rem 1.4rem .3rem 0; text-align: left; white-space: nowrap; border-bottom: 1px solid var(--rule); }
            .gate td { white-space: normal; font-size: 14px; padding-right: 1rem; vertical-align: top; }
            .Succeeded, .Improved { color: #1a8a4a; } .Failed, .Timeout, .Stopped, .Regressed, .Missing { color: #d6453d; font-weight: 600; }
            dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; font-size: 14px; } dd { margin: 0; }
            li { white-space: pre-wrap; font-size: 14px; }
            .plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: 1rem 2.5rem; }
            figure { margin: 0; max-width: 560px; } figcaption { font-size: 13px; margin-bottom: .4rem; } svg { width: 100%; }
            text { font-size: 12px; fill: var(--soft); } circle { fill: currentColor; fill-opacity: .75; } line { stroke: currentColor; }
            .grid { stroke: var(--rule); } .bar { stroke-width: 18; stroke-opacity: .16; } .median { stroke-width: 2; } .trend { stroke-width: 1.5; }
            .key { font-size: 13px; margin-right: 1rem; display: inline-block; }
            .c0 { color: #3b7dd8; } .c1 { color: #e08a1e; } .c2 { color: #22a07a; } .c3 { color: #c75fa6; }
            .c4 { color: #8468d9; } .c5 { color: #a3802b; } .c6 { color: #2ba3bf; } .c7 { color: #7a828c; }
            </style>
            """;

    private final Results shown;
    private final List<Row> history;
    private final List<String> varying;

    private HtmlReport(Results shown, List<Row> history) {
        this.shown = shown;
        this.history = history;
        this.varying = Results.of(
                        Stream.concat(history.stream(), shown.rows().stream()).toList())
                .varyingParameters();
    }

    /** @param kept every kept run of the same benchmarks, for the plots of their history */
    public static String of(Results shown, Results kept, Optional<Comparison> comparison) {
        List<Object> body = new ArrayList<>(List.of(plain("h1", "Benchmark results")));
        comparison.ifPresent(found -> body.add(comparison(found)));
        Function<Row, List<String>> key = row -> List.of(row.namespace(), row.benchmark());
        Map<List<String>, List<Row>> successes = kept.rows().stream()
                .filter(row -> row.verdict() == Verdict.Succeeded)
                .collect(Collectors.groupingBy(key));
        for (Results benchmark : shown.byBenchmark()) {
            List<Row> history =
                    successes.getOrDefault(key.apply(benchmark.rows().get(0)), List.of());
            body.add(new HtmlReport(benchmark, history).section());
        }
        if (shown.rows().isEmpty()) {
            body.add(plain("p", "There are no runs."));
        }
        return HEAD + plain("body", body).html() + "</html>\n";
    }

    private static Markup comparison(Comparison comparison) {
        List<List<Object>> rows = comparison.differences().stream()
                .map(difference -> difference.cells().stream()
                        .<Object>map(
                                cell -> cell.equals(difference.judgement().name()) ? styled("span", cell, cell) : cell)
                        .toList())
                .toList();
        Markup verdict =
                comparison.passed() ? styled("span", "Succeeded", "passed") : styled("span", "Failed", "failed");
        List<String> headers = Comparison.HEADERS.stream()
                .map(header -> header.toLowerCase(Locale.ROOT))
                .toList();
        return plain(
                "section",
                plain("h2", "Against the baseline: ", verdict),
                styled("div", "gate", table(headers, rows)),
                list(comparison.notes()));
    }

    private Markup section() {
        Row last = shown.rows().get(shown.rows().size() - 1);
        List<Row> newest = shown.rows().stream()
                .filter(row -> row.run().equals(last.run()))
                .toList();
        List<String> metrics = shown.metricNames().stream().limit(MOST_METRICS).toList();
        List<String> notes = new ArrayList<>();
        for (Row row : shown.rows()) {
            row.trials().stream()
                    .filter(trial -> trial.verdict().isOver() && trial.verdict() != Verdict.Succeeded)
                    .forEach(trial -> notes.add(trial.name() + ": " + trial.message()));
            row.notes().forEach(note -> notes.add(label(row) + ": " + note));
        }
        if (shown.metricNames().size() > MOST_METRICS) {
            notes.add("The first " + MOST_METRICS + " metrics are shown; the JSON and CSV have all.");
        }
        return plain(
                "section",
                plain("h2", last.benchmark(), " ", plain("small", "in namespace " + last.namespace())),
                rows(metrics),
                list(notes),
                facts(newest),
                metrics.stream().map(metric -> plots(metric, newest)).toList());
    }

    private Markup rows(List<String> metrics) {
        List<String> headers = Stream.of(List.of("run"), varying, List.of("verdict", "trials"), metrics)
                .flatMap(List::stream)
                .toList();
        List<List<Object>> rows = new ArrayList<>();
        for (Row row : shown.rows()) {
            List<Object> cells = new ArrayList<>(List.of(row.run()));
            varying.forEach(name -> cells.add(row.parameters().getOrDefault(name, "-")));
            cells.addAll(List.of(
                    styled("span", row.state(), row.state()), row.trials().size()));
            metrics.forEach(
                    metric -> cells.add(Optional.ofNullable(row.metrics().get(metric))
                            .map(Series::describe)
                            .orElse("-")));
            rows.add(cells);
        }
        return table(headers, rows);
    }

    private Markup facts(List<Row> rows) {
        Map<String, String> fixed = new TreeMap<>(rows.get(0).parameters());
        varying.forEach(fixed::remove);
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Started", Objects.toString(rows.get(0).startedAt(), ""));
        facts.put("Parameters", Row.describe(fixed));
        facts.put("Hardware", String.join("; ", Findings.union(rows, Row::hardware)));
        facts.put("Nodes", String.join(", ", Findings.union(rows, Row::nodes)));
        facts.put("Images", String.join(", ", Findings.union(rows, Row::images)));
        facts.values().removeIf(String::isEmpty);
        return plain(
                "dl",
                facts.entrySet().stream()
                        .map(fact -> List.of(plain("dt", fact.getKey()), plain("dd", fact.getValue())))
                        .toList());
    }

    private Markup plots(String metric, List<Row> newest) {
        List<Row> past = history.stream()
                .filter(row -> row.metrics().containsKey(metric))
                .toList();
        List<String> labels = Stream.concat(newest.stream(), past.stream())
                .map(this::label)
                .distinct()
                .toList();
        Plots plots = new Plots(metric, labels, this::label);
        List<Markup> figures = new ArrayList<>();
        if (newest.stream().anyMatch(row -> row.metrics().containsKey(metric))) {
            figures.add(plain(
                    "figure",
                    plain("figcaption", "Spread in run " + newest.get(0).run() + ": each repeat, and the median"),
                    plots.spread(newest)));
        }
        if (!past.isEmpty()) {
            List<Markup> key = labels.stream()
                    .map(label -> styled("span", "key", styled("span", plots.colour(label), "● "), label))
                    .toList();
            figures.add(plain(
                    "figure",
                    plain("figcaption", "History: the median and range of each successful run"),
                    plots.history(past),
                    labels.size() > 1 ? key : ""));
        }
        Series any = shown.rows().stream()
                .flatMap(row -> Stream.ofNullable(row.metrics().get(metric)))
                .findFirst()
                .orElseThrow();
        String about = Stream.concat(
                        Stream.ofNullable(any.unit()),
                        Stream.ofNullable(any.better()).map(better -> better + " is better"))
                .collect(Collectors.joining(", "));
        return plain("div", plain("h3", metric, " ", plain("small", about)), styled("div", "plots", figures));
    }

    private String label(Row row) {
        Map<String, String> telling = new TreeMap<>(row.parameters());
        telling.keySet().retainAll(varying);
        return telling.isEmpty() ? row.benchmark() : Row.describe(telling);
    }

    private static Markup table(List<String> headers, List<List<Object>> rows) {
        Markup head =
                plain("tr", headers.stream().map(header -> plain("th", header)).toList());
        List<Markup> body = rows.stream()
                .map(row ->
                        plain("tr", row.stream().map(cell -> plain("td", cell)).toList()))
                .toList();
        return styled("div", "scroll", plain("table", head, body));
    }

    private static Object list(List<String> lines) {
        return lines.isEmpty()
                ? ""
                : plain("ul", lines.stream().map(line -> plain("li", line)).toList());
    }
}
