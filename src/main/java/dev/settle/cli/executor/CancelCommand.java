package dev.settle.cli.executor;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.Runs;
import dev.settle.job.Lanes;
import dev.settle.reconcile.Requests;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Stop runs. Each ends as aborted, and its Job is deleted.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME} smoke", "  ${COMMAND-FULL-NAME} --run-id build-41"})
final class CancelCommand extends ClusterCommand {
    @Completes("TestExecution")
    @Parameters(paramLabel = "NAME", description = "A run, or a test for all of its runs.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--run-id", paramLabel = "ID", description = "The runs that have this id.")
    private @Nullable String runId;

    @Option(names = "--all", description = "Every run of the namespace.")
    private boolean all;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        if ((names.isEmpty() ? 0 : 1) + (runId == null ? 0 : 1) + (all ? 1 : 0) != 1) {
            throw new BadInputException("give one of names, --run-id and --all");
        }
        List<KubeObject> unfinished =
                chosen(session).stream().filter(run -> !Runs.isClearedUp(run)).toList();
        if (unfinished.isEmpty()) {
            terminal().say("Nothing is running.");
            return Exit.SETTLED;
        }
        Result result = new Run(session, options, output)
                .request(unfinished, Map.of(Requests.CANCEL, "cancelled with executor cancel"));
        if (!options.isDryRun()) {
            Tables tables = new Tables(output.isWide(), false, session.api().now());
            output.print(
                    terminal(),
                    result.objects().stream().map(Runs::printable).toList(),
                    () -> tables.runs(result.objects()));
        }
        // A run that was stopped has failed, and that is what was asked for.
        return result.reports().stream()
                .map(Result::exitOf)
                .filter(exit -> exit != Exit.FAILED)
                .max(Exit::compareTo)
                .orElse(Exit.SETTLED);
    }

    private List<KubeObject> chosen(Session session) {
        String namespace = session.namespace();
        List<KubeObject> runs = session.api().listIfServed(Runs.in(namespace).keeping(Tables.RUN_FIELDS));
        Set<String> wanted = new LinkedHashSet<>(runId == null ? names : List.of(runId));
        Set<String> known = runs.stream().flatMap(this::namesOf).collect(Collectors.toSet());
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw new BadInputException("no run in namespace " + namespace
                        + (runId == null ? " is named, or runs a test named, " : " has the id ") + name);
            }
        }
        return Lanes.lastFirst(runs).stream()
                .filter(run -> all || namesOf(run).anyMatch(wanted::contains))
                .toList();
    }

    private Stream<String> namesOf(KubeObject run) {
        return runId == null ? Stream.of(run.name(), run.text("/spec/test/name")) : run.label(Runs.RUN_ID).stream();
    }
}
