package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.ReportOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Selector;
import dev.settle.kubebench.compare.Baseline;
import dev.settle.kubebench.compare.Comparison;
import dev.settle.kubebench.compare.Difference;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.runs.History;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Hold a run against a baseline, and exit 5 if a metric regressed or is missing.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} main.json",
            "  ${COMMAND-FULL-NAME} main.json branch.json --lower seconds=10%%"
        })
final class CompareCommand extends ClusterCommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "The baseline: the output of results -o json, or a run's id.")
    private String baseline = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "CURRENT",
            description = "The same for the run to judge (default: the newest run of the baseline's benchmarks).")
    private @Nullable String current;

    @Mixin
    private final GateOptions gate = new GateOptions();

    @Mixin
    final ReportOptions reports = new ReportOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        Baseline before = new Baseline(read(baseline, session), gate.gate());
        Results now = current == null ? newest(before.results(), session) : read(current, session);
        if (now.rows().isEmpty()) {
            throw new BadInputException("there is no run to compare");
        }
        Comparison comparison = before.compare(now);
        List<String> failing = comparison.differences().stream()
                .filter(difference -> difference.judgement().fails())
                .map(Difference::metric)
                .distinct()
                .toList();
        output.print(terminal(), comparison, failing, () -> GateOptions.table(comparison));
        GateOptions.tell(comparison, session);
        if (comparison.passed() || !failing.isEmpty()) {
            return comparison.passed() ? Exit.SETTLED : Exit.DIFFERS;
        }
        return now.rows().stream().allMatch(row -> row.verdict().isOver()) ? Exit.FAILED : Exit.UNFINISHED;
    }

    /** Nothing that could be meant as a file is looked for in the cluster. */
    private Results read(String name, Session session) {
        return !Names.isDnsLabel(name) || Files.isRegularFile(Path.of(name))
                ? GateOptions.read(name, terminal())
                : Results.of(stored(session).named(name).latest());
    }

    private Results newest(Results before, Session session) {
        List<String> benchmarks =
                before.rows().stream().map(Row::benchmark).distinct().toList();
        List<KubeObject> jobs = stored(session).named(benchmarks).stream()
                .flatMap(history -> history.latest().jobs().stream())
                .toList();
        Results now = Results.of(new History(jobs));
        Function<Results, Set<String>> experiments = results -> results.rows().stream()
                .flatMap(row -> row.trials().stream())
                .flatMap(trial -> Stream.ofNullable(trial.experimentId()))
                .collect(Collectors.toSet());
        if (!Collections.disjoint(experiments.apply(before), experiments.apply(now))) {
            throw new BadInputException(
                    "the newest run is the baseline itself; run the benchmark again, or name the run to judge");
        }
        return now;
    }

    private static History stored(Session session) {
        return History.read(session.api(), session.namespace(), Selector.ALL);
    }
}
