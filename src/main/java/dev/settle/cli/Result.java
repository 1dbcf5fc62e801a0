package dev.settle.cli;

import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.engine.Report;
import java.util.List;
import java.util.Optional;

/**
 * How a run ended.
 *
 * @param reports the last one of each object; none after a dry run, or if the user said no
 */
public record Result(Exit exit, List<Report> reports) {
    /** The worst of them decides: a failure is known for certain, so it outranks what is unfinished. */
    static Result of(List<Report> reports) {
        List<Exit> exits = reports.stream().map(Result::exitOf).toList();
        Exit worst = List.of(Exit.COULD_NOT_WORK, Exit.FAILED, Exit.UNFINISHED).stream()
                .filter(exits::contains)
                .findFirst()
                .orElse(Exit.SETTLED);
        return new Result(worst, reports);
    }

    public static Exit exitOf(Report report) {
        Outcome outcome = report.outcome();
        return switch (report.state()) {
            case GONE, BUSY -> Exit.SETTLED;
            case ACTIVE -> Exit.UNFINISHED;
            case RETRYING, FAULT -> Exit.COULD_NOT_WORK;
            case RESTING -> {
                if (outcome instanceof Outcome.Blocked) {
                    yield List.of(Report.FORBIDDEN, Report.INTERNAL_ERROR).contains(outcome.reason())
                            ? Exit.COULD_NOT_WORK
                            : Exit.UNFINISHED;
                }
                yield outcome instanceof Outcome.Settled ? Exit.SETTLED : Exit.FAILED;
            }
        };
    }

    /** As last seen, without those that are gone. */
    public List<KubeObject> objects() {
        return reports.stream().map(Report::object).flatMap(Optional::stream).toList();
    }

    /** Prints a line for each object, or the objects themselves, and returns the exit code. */
    public Exit print(Terminal terminal, Output output) {
        if (!reports.isEmpty()) {
            output.print(terminal, objects(), () -> {
                Table table = new Table("NAME", "STATE", "MESSAGE");
                reports.forEach(report -> table.row(
                        report.ref(), stateOf(report), report.outcome().message()));
                return table;
            });
        }
        return exit;
    }

    private static String stateOf(Report report) {
        return switch (report.state()) {
            case GONE -> "Deleted";
            case BUSY -> "Settled";
            case ACTIVE -> "Working";
            case RETRYING, FAULT -> "Unknown";
            case RESTING -> report.outcome().getClass().getSimpleName();
        };
    }
}
