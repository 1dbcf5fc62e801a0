package dev.settle.cli;

import dev.settle.cli.print.Terminal;
import dev.settle.cli.report.Account;
import dev.settle.cli.report.Case;
import dev.settle.cli.report.Case.Verdict;
import dev.settle.cli.report.JUnitXml;
import dev.settle.cli.report.Markdown;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Ref;
import dev.settle.host.Causes;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.engine.Report;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** Collects what a command did, and writes {@code --junit} and {@code --summary} however it ends. */
public final class Reports {
    private final Map<Object, Case> cases = new LinkedHashMap<>();

    interface Work {
        Exit run() throws IOException;
    }

    /** Adds a line, or replaces the one of the same group and name. */
    public synchronized void add(Case line) {
        cases.put(List.of(line.group(), line.name()), line);
    }

    /** Adds a line for each object or sync, or replaces its earlier one. */
    public synchronized void add(List<Report> reports) {
        for (Report report : reports) {
            Ref ref = report.ref();
            String reason = report.outcome().reason();
            Verdict verdict = switch (Result.exitOf(report)) {
                case SETTLED -> reason.equals("Simulated") ? Verdict.SKIPPED : Verdict.PASSED;
                case FAILED -> Verdict.FAILED;
                default -> Verdict.UNFINISHED;
            };
            String name = report.object()
                    .flatMap(object -> object.annotation(Requests.REPORT_AS))
                    .orElse(ref.toString());
            cases.put(
                    ref,
                    new Case(
                            group(ref.kind().name(), ref.namespace()),
                            name,
                            verdict,
                            reason,
                            report.outcome().message()));
        }
    }

    /** @param changesFail whether the command was asked to treat a change as drift */
    void add(Plan plan, boolean changesFail) {
        for (Plan.Entry entry : plan.items()) {
            Verdict verdict = !entry.changes() ? Verdict.PASSED : changesFail ? Verdict.FAILED : Verdict.SKIPPED;
            String message = !entry.changes()
                    ? "no changes"
                    : entry.action().equals("unchanged") ? "has work to do" : "would " + entry.action() + " it";
            String work = entry.changes() && !entry.work().isEmpty() ? "\n" + String.join("\n", entry.work()) : "";
            add(new Case(group(entry.kind(), entry.namespace()), entry.title(), verdict, "Planned", message + work));
        }
    }

    private static String group(String kind, String namespace) {
        return namespace.isEmpty() ? kind : namespace + "." + kind;
    }

    /** Runs a command's work, with the reports that its options ask for. */
    Exit around(CommandSpec command, Terminal terminal, Work work) throws IOException {
        Optional<Path> junit = option(command, ReportOptions.JUNIT);
        Optional<Path> summary = option(command, ReportOptions.SUMMARY);
        if (junit.isEmpty() && summary.isEmpty()) {
            return work.run();
        }
        // GitHub gives all the commands of a step one file.
        boolean shared = summary.map(Path::toString)
                .equals(Optional.ofNullable(terminal.environment().get("GITHUB_STEP_SUMMARY")));
        junit.ifPresent(file -> prepare(file, false));
        summary.ifPresent(file -> prepare(file, shared));
        long start = System.nanoTime();
        Exit exit = Exit.COULD_NOT_WORK;
        String error = "";
        boolean written = true;
        try {
            exit = work.run();
        } catch (IOException | RuntimeException e) {
            exit = e instanceof BadInputException ? Exit.BAD_INPUT : Exit.COULD_NOT_WORK;
            error = String.valueOf(e.getMessage());
            throw e;
        } finally {
            Account account =
                    account(command.qualifiedName(), exit, error, Duration.ofNanos(System.nanoTime() - start));
            written &= junit.map(file -> finish(file, JUnitXml.of(account), terminal))
                    .orElse(true);
            written &= summary.map(file -> finish(file, Markdown.of(account), terminal))
                    .orElse(true);
        }
        return written || exit != Exit.SETTLED ? exit : Exit.COULD_NOT_WORK;
    }

    /** A report is never all green, or empty, when the exit code says otherwise. */
    private synchronized Account account(String command, Exit exit, String error, Duration took) {
        List<Case> all = new ArrayList<>(cases.values());
        if (all.isEmpty()
                || !error.isEmpty()
                || (exit != Exit.SETTLED && all.stream().noneMatch(Case::isBad))) {
            Verdict verdict = switch (exit) {
                case SETTLED -> Verdict.SKIPPED;
                case FAILED, DIFFERS -> Verdict.FAILED;
                default -> Verdict.UNFINISHED;
            };
            String meaning = exit == Exit.SETTLED ? "reconciled nothing" : Account.meaning(exit);
            all.add(new Case("settle", command, verdict, "Exit" + exit.code(), error.isEmpty() ? meaning : error));
        }
        return new Account(command, exit, took, all);
    }

    private static Optional<Path> option(CommandSpec command, String name) {
        return Optional.ofNullable(command.findOption(name)).map(option -> option.<Path>getValue());
    }

    /** Finds a bad path before any work, and leaves no earlier run's result for a killed one to be judged by. */
    private static void prepare(Path file, boolean keep) {
        try {
            Path folder = file.toAbsolutePath().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.write(
                    file,
                    new byte[0],
                    StandardOpenOption.CREATE,
                    keep ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            throw new BadInputException("cannot write " + file + ": " + Causes.of(e), e);
        }
    }

    private static boolean finish(Path file, String text, Terminal terminal) {
        try {
            Files.write(
                    file, text.getBytes(StandardCharsets.UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return true;
        } catch (IOException e) {
            terminal.say("error: cannot write " + file + ": " + Causes.of(e));
            return false;
        }
    }
}
