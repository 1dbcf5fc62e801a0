package dev.settle.cli.kubebench;

import dev.settle.cli.Session;
import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cli.report.Case;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Manifests;
import dev.settle.kubebench.compare.Comparison;
import dev.settle.kubebench.compare.Difference;
import dev.settle.kubebench.compare.Gate;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Metric.Better;
import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.results.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How results are held against a baseline. */
final class GateOptions {
    private static final String TOLERANCE = "5%";

    @Option(
            names = "--higher",
            order = 300,
            paramLabel = "METRIC[=N%]",
            description = "More of this is better, with this tolerance; repeatable.")
    private List<String> higher = new ArrayList<>();

    @Option(
            names = "--lower",
            order = 301,
            paramLabel = "METRIC[=N%]",
            description = "Less of this is better, with this tolerance; repeatable.")
    private List<String> lower = new ArrayList<>();

    @Option(
            names = "--tolerance",
            order = 302,
            paramLabel = "N%",
            description = "For metrics that have none of their own (default: 5%%).")
    private @Nullable String tolerance;

    @Option(
            names = "--ignore-param",
            order = 303,
            paramLabel = "NAME",
            description = "This parameter may differ from the baseline's; repeatable.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--ignore-hardware", order = 304, description = "Compare even if the nodes were unlike.")
    private boolean anyHardware;

    boolean isEmpty() {
        return higher.isEmpty() && lower.isEmpty() && tolerance == null && ignored.isEmpty() && !anyHardware;
    }

    Gate gate() {
        try {
            List<Metric> rules = new ArrayList<>();
            higher.forEach(flag -> rules.add(Gate.rule(flag, Better.HIGHER)));
            lower.forEach(flag -> rules.add(Gate.rule(flag, Better.LOWER)));
            if (rules.stream().map(Metric::name).distinct().count() < rules.size()) {
                throw new BadInputException("--higher and --lower name the same metric twice");
            }
            return new Gate(
                    rules, Numbers.fraction(Objects.requireNonNullElse(tolerance, TOLERANCE)), ignored, anyHardware);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("the tolerance " + e.getMessage(), e);
        }
    }

    static Results read(String file, Terminal terminal) {
        return Results.read(Manifests.read(List.of(file), terminal.in()), file);
    }

    static Table table(Comparison comparison) {
        Table table = new Table(Comparison.HEADERS);
        comparison
                .differences()
                .forEach(difference -> table.row(difference.cells().toArray()));
        return table;
    }

    /** Says on stderr what failed the gate, and adds each metric to the JUnit report and the summary. */
    static void tell(Comparison comparison, Session session) {
        comparison.notes().forEach(note -> session.terminal().say("note: " + note));
        for (Difference difference : comparison.differences()) {
            Difference.Judgement judgement = difference.judgement();
            String name = difference.metric()
                    + (difference.parameters().isEmpty() ? "" : " (" + Row.describe(difference.parameters()) + ")");
            Case.Verdict verdict = judgement.fails() ? Case.Verdict.FAILED : Case.Verdict.PASSED;
            if (judgement != Difference.Judgement.NotJudged) {
                session.reports()
                        .add(new Case(difference.benchmark(), name, verdict, judgement.name(), difference.describe()));
            }
            if (judgement.fails() || difference.inconclusive()) {
                session.terminal()
                        .say((judgement.fails() ? "error: " : "warning: ") + difference.benchmark() + ": " + name + " "
                                + difference.describe());
            }
        }
    }
}
