package dev.settle.kubebench.compare;

import dev.settle.cluster.BadInputException;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import dev.settle.text.Prose;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The rows of a baseline that a run can be held against: for each benchmark and parameters, the newest success. */
final class Candidates {
    private static final int NAMED = 6;

    private final Gate gate;
    private final List<Row> rows;
    private final boolean anyName;
    private final Map<String, List<Row>> byBenchmark;
    private final Map<Point, List<Row>> byPoint;

    /** What must agree for two rows to be compared. */
    private record Point(String benchmark, Map<String, String> parameters) {}

    /** @param alone whether the run has one benchmark; if the baseline has too, their names need not agree */
    Candidates(Results baseline, Gate gate, boolean alone) {
        this.gate = gate;
        this.rows = newest(baseline.rows().stream()
                .filter(row ->
                        row.verdict() == Verdict.Succeeded && !row.metrics().isEmpty())
                .toList());
        this.anyName = alone && baseline.byBenchmark().size() == 1;
        this.byBenchmark = rows.stream().collect(Collectors.groupingBy(row -> anyName ? "" : row.benchmark()));
        this.byPoint = rows.stream().collect(Collectors.groupingBy(this::pointOf));
    }

    static List<Row> newest(List<Row> rows) {
        Map<Point, Row> byPoint = new LinkedHashMap<>();
        rows.forEach(row -> byPoint.put(new Point(row.benchmark(), row.parameters()), row));
        return List.copyOf(byPoint.values());
    }

    /** @throws BadInputException if the baseline has nothing like this */
    Row match(String benchmark, Map<String, String> parameters) {
        Point point = pointOf(benchmark, parameters);
        List<Row> like = byPoint.get(point);
        if (like != null) {
            return like.stream()
                    .filter(row -> row.parameters().equals(parameters))
                    .findFirst()
                    .orElse(like.get(like.size() - 1));
        }
        List<Row> unlike = byBenchmark.get(point.benchmark());
        if (unlike == null) {
            throw new BadInputException("the baseline has no numbers from a successful run of " + benchmark);
        }
        String there = Prose.some(
                unlike.stream()
                        .map(row -> "(" + Row.describe(row.parameters()) + ")")
                        .toList(),
                NAMED);
        throw new BadInputException("the parameters are unlike: " + benchmark + " has (" + Row.describe(parameters)
                + "), and the baseline has " + there + "; --ignore-param NAME allows a difference");
    }

    /** The rows that none of these stands for. */
    List<Row> beside(List<Row> matched) {
        Set<Point> covered = matched.stream().map(this::pointOf).collect(Collectors.toSet());
        return rows.stream().filter(row -> !covered.contains(pointOf(row))).toList();
    }

    private Point pointOf(Row row) {
        return pointOf(row.benchmark(), row.parameters());
    }

    private Point pointOf(String benchmark, Map<String, String> parameters) {
        return new Point(anyName ? "" : benchmark, gate.comparable(parameters));
    }
}
