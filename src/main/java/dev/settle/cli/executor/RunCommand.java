package dev.settle.cli.executor;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.executor.Choice;
import dev.settle.executor.LiveLogs;
import dev.settle.executor.Retention;
import dev.settle.executor.Runs;
import dev.settle.executor.Shelf;
import dev.settle.executor.model.Kinds;
import dev.settle.job.RunId;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run tests, show their logs, and exit with their verdict.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} -f tests/",
            "  ${COMMAND-FULL-NAME} smoke -v TARGET=staging",
            "  ${COMMAND-FULL-NAME} -l suite=nightly --parallel 10"
        })
final class RunCommand extends ClusterCommand {
    @Mixin
    private final TestOptions tests = new TestOptions();

    @Mixin
    private final RequestOptions request = new RequestOptions();

    @Option(
            names = "--parallel",
            order = 200,
            paramLabel = "N",
            description = "Run at most this many tests of a namespace at once (default: all).")
    private int parallel = Integer.MAX_VALUE;

    @Option(
            names = "--run-id",
            order = 201,
            paramLabel = "ID",
            description = "Carry on the runs that have this id, or else give it to new ones.")
    private @Nullable String runId;

    @Option(names = "--keep-running", order = 202, description = "Leave the tests running after Ctrl-C or --timeout.")
    private boolean keepRunning;

    @Option(names = "--no-logs", order = 203, description = "Do not show what the tests print.")
    private boolean noLogs;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        if (parallel < 1) {
            throw new BadInputException("--parallel must be 1 or more");
        } else if (runId != null) {
            RunId.check(runId);
        }
        Run run = new Run(session, options, output).cancellingOnStop(!keepRunning);
        Run shown = noLogs ? run : run.withoutBars();
        return runId != null && tests.isEmpty() ? resume(session, shown, runId) : start(session, shown);
    }

    private Exit resume(Session session, Run run, String id) {
        List<KubeObject> runs = session.api().listIfServed(Runs.withId(session.namespace(), id));
        if (runs.isEmpty()) {
            throw new BadInputException("no run in namespace " + session.namespace() + " has the id " + id);
        }
        Runs.requireWhole(runs, id);
        return follow(session, runs, id, () -> run.resume(runs));
    }

    private Exit start(Session session, Run run) {
        tests.check();
        TestFiles files = new TestFiles(
                tests.files.isEmpty() ? session.made(List.of()) : session.read(tests.files), session.namespace());
        List<KubeObject> support = files.toApply();
        Shelf shelf = new Shelf(files.all(), Optional.of(session.api()));
        String id = runId == null ? UUID.randomUUID().toString().substring(0, 8) : runId;
        List<KubeObject> runs = Runs.inLanes(
                tests
                        .choice(shelf, session.namespace(), request.request())
                        .prepare(id, session.namedAgentImage(), files::placeOf)
                        .stream()
                        .map(Choice.Prepared::run)
                        .toList(),
                parallel);
        if (runId != null) {
            Runs.requireUnchanged(runs, shelf, id);
        }
        Exit exit = follow(
                session,
                runs,
                id,
                () -> run.apply(session.made(
                        Stream.concat(support.stream(), runs.stream()).toList())));
        if (!options.isDryRun() && (exit == Exit.SETTLED || exit == Exit.FAILED)) {
            runs.stream().map(KubeObject::namespace).distinct().forEach(namespace -> prune(session, namespace));
        }
        return exit;
    }

    private Exit follow(Session session, List<KubeObject> runs, String id, Supplier<Result> work) {
        if (options.isDryRun()) {
            return work.get().exit();
        }
        Result result;
        List<KubeObject> ended;
        try (LiveLogs logs = new LiveLogs(session.api(), noLogs ? List.of() : runs, logPrinter(runs))) {
            result = work.get();
            ended = result.objects().stream()
                    .filter(object -> object.kind().equals(Kinds.RUN))
                    .toList();
            logs.finish(ended);
        }
        ended.forEach(object -> StepCases.of(object).forEach(session.reports()::add));
        output.print(
                terminal(),
                ended.stream().map(Runs::printable).toList(),
                () -> new Tables(output.isWide(), false, session.api().now()).runs(ended));
        if (ended.stream().anyMatch(object -> !Runs.isOver(object))) {
            terminal()
                    .say("To carry on: " + terminal().program() + " executor run -n "
                            + runs.get(0).namespace() + " --run-id " + id);
        }
        return result.exit();
    }

    /** With several tests each line starts with its run's name. Logs leave stdout to a result that programs read. */
    private BiConsumer<Ref, String> logPrinter(List<KubeObject> runs) {
        Consumer<String> stream = output.isTable() ? terminal()::print : terminal()::say;
        return (run, line) -> stream.accept(runs.size() == 1 ? line : run.name() + " | " + line);
    }

    /** The verdict stands whether or not this works. */
    private void prune(Session session, String namespace) {
        try {
            Retention.prune(session.api(), namespace);
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                terminal().say("warning: old runs were not deleted: " + e.getMessage());
            }
        }
    }
}
