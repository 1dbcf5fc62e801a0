package dev.settle.kubebench.compare;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Earlier results, and the rules that new ones are held to. Whatever would make a comparison unfair is refused. */
public record Baseline(Results results, Gate gate) {
    /**
     * What can be refused before a run that is to be compared has cost anything.
     *
     * @throws BadInputException as {@link #compare} would
     */
    public void checkBefore(List<KubeObject> trials) {
        boolean alone = trials.stream().map(Kubebench::benchmarkOf).distinct().count() == 1;
        for (KubeObject trial : trials) {
            KubebenchSpec spec = trial.spec(KubebenchSpec.class);
            Row before = match(Kubebench.benchmarkOf(trial), spec.parameters(), alone);
            boolean judged = spec.metrics().stream().anyMatch(metric -> metric.better() != null)
                    || !gate.rules().isEmpty()
                    || before.metrics().values().stream().anyMatch(series -> series.better() != null);
            if (!judged) {
                throw nothingToJudge(before.metrics().keySet());
            }
        }
    }

    /**
     * Compares the rows that succeeded. Of several runs with the same parameters, the newest counts on each side.
     *
     * @throws BadInputException if parameters or hardware are unlike, or no metric has a direction
     */
    public Comparison compare(Results current) {
        boolean alone = current.byBenchmark().size() == 1;
        List<Difference> differences = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        Set<Row> used = new HashSet<>();
        for (Row row : newest(current.rows())) {
            Row before = match(row.benchmark(), row.parameters(), alone);
            used.add(before);
            if (row.verdict() == Verdict.Succeeded) {
                requireLikeHardware(before, row);
                differences.addAll(differences(before, row));
            } else {
                notes.add(row.title() + " was not compared, since its verdict is " + row.verdict());
            }
        }
        for (Row row : usable()) {
            List<Row> same = used.stream()
                    .filter(other -> other.benchmark().equals(row.benchmark()))
                    .toList();
            if (same.isEmpty()) {
                notes.add(row.title() + " is in the baseline, and was not run");
            } else if (same.stream()
                    .noneMatch(
                            other -> gate.comparable(other.parameters()).equals(gate.comparable(row.parameters())))) {
                // A point that was dropped from a sweep must not pass by its absence.
                row.metrics()
                        .forEach((metric, old) ->
                                differences.add(Difference.of(row, metric, old, null, Optional.empty())));
            }
        }
        differences.addAll(namedAndNowhere(current));
        if (!differences.isEmpty()
                && differences.stream()
                        .allMatch(difference -> difference.judgement() == Difference.Judgement.NotJudged)) {
            throw nothingToJudge(current.metricNames());
        }
        boolean whole = newest(current.rows()).stream().allMatch(row -> row.verdict() == Verdict.Succeeded)
                && !differences.isEmpty();
        return new Comparison(
                whole
                        && differences.stream()
                                .noneMatch(difference -> difference.judgement().fails()),
                differences,
                notes);
    }

    private List<Difference> differences(Row before, Row now) {
        Set<String> metrics = new LinkedHashSet<>(before.metrics().keySet());
        metrics.addAll(now.metrics().keySet());
        metrics.addAll(now.missing());
        return metrics.stream()
                .map(metric -> {
                    Series old = before.metrics().get(metric);
                    Series fresh = now.metrics().get(metric);
                    List<Series> stated = Stream.concat(Stream.ofNullable(fresh), Stream.ofNullable(old))
                            .toList();
                    return Difference.of(now, metric, old, fresh, gate.ruleFor(now, metric, stated));
                })
                .toList();
    }

    /** A metric that a flag names and no row has is missing too, so that a typing error cannot open the gate. */
    private List<Difference> namedAndNowhere(Results current) {
        List<Row> rows =
                Stream.concat(current.rows().stream(), results.rows().stream()).toList();
        return gate.rules().stream()
                .filter(rule -> rows.stream()
                        .noneMatch(
                                row -> row.metrics().keySet().stream().anyMatch(metric -> row.isUnder(rule, metric))))
                .map(rule -> Difference.of(rows.get(0), rule.name(), null, null, Optional.empty()))
                .toList();
    }

    private List<Row> usable() {
        return newest(results.rows().stream()
                .filter(row ->
                        row.verdict() == Verdict.Succeeded && !row.metrics().isEmpty())
                .toList());
    }

    private static List<Row> newest(List<Row> rows) {
        Map<List<Object>, Row> byKey = new LinkedHashMap<>();
        rows.forEach(row -> byKey.put(List.of(row.benchmark(), row.parameters()), row));
        return List.copyOf(byKey.values());
    }

    /** @param alone whether the run has one benchmark; if the baseline has too, their names need not agree */
    private Row match(String benchmark, Map<String, String> parameters, boolean alone) {
        boolean anyName = alone && results.byBenchmark().size() == 1;
        List<Row> candidates = usable().stream()
                .filter(row -> anyName || row.benchmark().equals(benchmark))
                .toList();
        if (candidates.isEmpty()) {
            throw new BadInputException("the baseline has no numbers from a successful run of " + benchmark);
        }
        List<Row> like = candidates.stream()
                .filter(row -> gate.comparable(row.parameters()).equals(gate.comparable(parameters)))
                .toList();
        if (like.isEmpty()) {
            String there = candidates.stream()
                    .limit(6)
                    .map(row -> "(" + Row.describe(row.parameters()) + ")")
                    .collect(Collectors.joining(", "));
            throw new BadInputException("the parameters are unlike: " + benchmark + " has (" + Row.describe(parameters)
                    + "), and the baseline has " + there + "; --ignore-param NAME allows a difference");
        }
        return like.stream()
                .filter(row -> row.parameters().equals(parameters))
                .findFirst()
                .orElse(like.get(like.size() - 1));
    }

    private void requireLikeHardware(Row before, Row now) {
        if (gate.anyHardware() || now.metrics().isEmpty()) {
            return;
        }
        // Without the right to read nodes, only their names can vouch for them.
        boolean described = !before.hardware().isEmpty() && !now.hardware().isEmpty();
        List<String> old = described ? before.hardware() : before.nodes();
        List<String> fresh = described ? now.hardware() : now.nodes();
        if (!old.equals(fresh)) {
            throw new BadInputException("the hardware is " + (described ? "unlike" : "not known to be alike") + ": "
                    + now.title() + " ran on " + fresh + ", and the baseline on " + old
                    + "; pin it with spec.nodeSelector, or pass --ignore-hardware");
        }
    }

    private static BadInputException nothingToJudge(Collection<String> metrics) {
        return new BadInputException(
                "no metric has a direction, so nothing could fail; pass --higher NAME or --lower NAME, or set better in"
                        + " spec.metrics. The metrics are: "
                        + metrics.stream().limit(12).collect(Collectors.joining(", ")));
    }
}
