package dev.settle.kubebench.report;

import static dev.settle.kubebench.report.Markup.plain;
import static dev.settle.kubebench.report.Markup.tag;

import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * The two plots of one metric. A set of parameters has the same colour in both.
 *
 * @param labels of every set of parameters, in the order of their colours
 * @param labelOf gives a row's
 */
record Plots(String metric, List<String> labels, Function<Row, String> labelOf) {
    private static final double WIDTH = 520;
    private static final double RIGHT = WIDTH - 24;
    private static final double LINE = 30;
    private static final double HISTORY_LEFT = 56;
    private static final double HISTORY_BOTTOM = 176;
    private static final int COLOURS = 8;
    private static final int LABEL_CHARS = 32;
    private static final int RUNS_NAMED = 4;

    /** A line for each row: a dot for each repeat, and a bar to the median. */
    Markup spread(List<Row> rows) {
        Map<Row, Series> measured = measured(rows);
        Scale scale = Scale.over(measured.values());
        int longest = measured.keySet().stream()
                .mapToInt(row -> labelOf.apply(row).length())
                .max()
                .orElse(0);
        double left = 16 + 7.6 * Math.min(longest, LABEL_CHARS);
        double bottom = 6 + LINE * measured.size();
        List<Markup> parts = new ArrayList<>();
        for (double tick : scale.ticks()) {
            double x = scale.place(tick, left, RIGHT);
            parts.add(line("grid", x, 0, x, bottom));
            parts.add(text(x, bottom + 16, "middle", Scale.label(tick)));
        }
        double y = 3 + LINE / 2;
        for (Map.Entry<Row, Series> entry : measured.entrySet()) {
            Series series = entry.getValue();
            double median = scale.place(series.median(), left, RIGHT);
            List<Markup> marks = new ArrayList<>(List.of(tip(entry.getKey(), series)));
            marks.add(line("bar", scale.place(0, left, RIGHT), y, median, y));
            marks.add(line("median", median, y - 11, median, y + 11));
            for (double sample : series.samples()) {
                marks.add(dot(scale.place(sample, left, RIGHT), y));
            }
            parts.add(tag("g", List.of("class", colour(labelOf.apply(entry.getKey()))), marks));
            parts.add(text(left - 8, y + 4, "end", StringUtils.abbreviate(labelOf.apply(entry.getKey()), LABEL_CHARS)));
            y += LINE;
        }
        return svg("Spread of " + metric, bottom + 24, parts);
    }

    /** A line for each set of parameters through its median in each run, with a whisker over its repeats. */
    Markup history(List<Row> rows) {
        Map<Row, Series> measured = measured(rows);
        Scale scale = Scale.over(measured.values());
        List<String> runs = measured.keySet().stream().map(Row::run).distinct().toList();
        DoubleUnaryOperator y = value -> scale.place(value, HISTORY_BOTTOM, 10);
        DoubleUnaryOperator x = run -> HISTORY_LEFT + (run + 0.5) / runs.size() * (RIGHT - HISTORY_LEFT);
        List<Markup> parts = new ArrayList<>();
        for (double tick : scale.ticks()) {
            parts.add(line("grid", HISTORY_LEFT, y.applyAsDouble(tick), RIGHT, y.applyAsDouble(tick)));
            parts.add(text(HISTORY_LEFT - 8, y.applyAsDouble(tick) + 4, "end", Scale.label(tick)));
        }
        for (int run = runs.size() - 1; run >= 0; run -= (runs.size() + RUNS_NAMED - 1) / RUNS_NAMED) {
            parts.add(text(
                    x.applyAsDouble(run), HISTORY_BOTTOM + 18, "middle", StringUtils.abbreviate(runs.get(run), 14)));
        }
        Map<String, double[]> lastPoint = new HashMap<>();
        measured.forEach((row, series) -> {
            double[] point = {x.applyAsDouble(runs.indexOf(row.run())), y.applyAsDouble(series.median())};
            double[] from = Objects.requireNonNullElse(lastPoint.put(labelOf.apply(row), point), point);
            parts.add(tag(
                    "g",
                    List.of("class", colour(labelOf.apply(row))),
                    tip(row, series),
                    line("trend", from[0], from[1], point[0], point[1]),
                    line("trend", point[0], y.applyAsDouble(series.min()), point[0], y.applyAsDouble(series.max())),
                    dot(point[0], point[1])));
        });
        return svg("History of " + metric, HISTORY_BOTTOM + 28, parts);
    }

    private Map<Row, Series> measured(List<Row> rows) {
        Map<Row, Series> measured = new LinkedHashMap<>();
        rows.forEach(
                row -> Optional.ofNullable(row.metrics().get(metric)).ifPresent(series -> measured.put(row, series)));
        return measured;
    }

    String colour(String label) {
        return "c" + labels.indexOf(label) % COLOURS;
    }

    private static Markup tip(Row row, Series series) {
        return plain(
                "title",
                row.title() + ", run " + row.run() + ": " + series.describe() + ", from " + Numbers.brief(series.min())
                        + " to " + Numbers.brief(series.max()));
    }

    private static Markup svg(String label, double height, List<Markup> parts) {
        return tag(
                "svg",
                List.of("viewBox", "0 0 " + (int) WIDTH + " " + (int) height, "role", "img", "aria-label", label),
                parts);
    }

    private static Markup line(String cssClass, double x1, double y1, double x2, double y2) {
        return tag("line", List.of("class", cssClass, "x1", x1, "y1", y1, "x2", x2, "y2", y2));
    }

    private static Markup dot(double x, double y) {
        return tag("circle", List.of("cx", x, "cy", y, "r", 3.5));
    }

    private static Markup text(double x, double y, String anchor, String text) {
        return tag("text", List.of("x", x, "y", y, "text-anchor", anchor), text);
    }
}
