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
import java.util.LinkedHashSet;
import java.util.List;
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
        Candidates candidates = new Candidates(results, gate, alone);
        for (KubeObject trial : trials) {
            KubebenchSpec spec = trial.spec(KubebenchSpec.class);
            Row before = candidates.match(Kubebench.benchmarkOf(trial), spec.parameters());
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
        Candidates candidates =
                new Candidates(results, gate, current.byBenchmark().size() == 1);
        List<Row> rows = Candidates.newest(current.rows());
        List<Difference> differences = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        List<Row> used = new ArrayList<>();
        for (Row row : rows) {
            Row before = candidates.match(row.benchmark(), row.parameters());
            used.add(before);
            if (row.verdict() == Verdict.Succeeded) {
                requireLikeHardware(before, row);
                differences.addAll(differences(before, row));
            } else {
                notes.add(row.title() + " was not compared, since its verdict is " + row.verdict());
            }
        }
        Set<String> ran = used.stream().map(Row::benchmark).collect(Collectors.toSet());
        for (Row row : candidates.beside(used)) {
            if (!ran.contains(row.benchmark())) {
                notes.add(row.title() + " is in the baseline, and was not run");
            } else {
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
        boolean whole = rows.stream().allMatch(row -> row.verdict() == Verdict.Succeeded) && !differences.isEmpty();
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
