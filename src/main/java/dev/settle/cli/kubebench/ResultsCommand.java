package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cluster.Selector;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.runs.History;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "results",
        description = "Print the numbers of the newest run of each benchmark, or write a report.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} disk -o json",
            "  ${COMMAND-FULL-NAME} --history --html report.html"
        })
final class ResultsCommand extends ClusterCommand {
    @Completes("KubebenchJob")
    @Parameters(
            paramLabel = "NAME",
            arity = "0..1",
            description = "A benchmark, a run's id, or one KubebenchJob (default: all).")
    private @Nullable String name;

    @Option(names = "--history", order = 0, description = "Every kept run, and not only the newest.")
    private boolean history;

    @Option(
            names = {"-l", "--selector"},
            order = 1,
            paramLabel = "SELECTOR",
            description = "Only jobs with these labels.")
    private Selector labels = Selector.ALL;

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 2,
            description = "Look in every namespace.")
    private boolean allNamespaces;

    @Mixin
    private final ResultOutput output = new ResultOutput();

    @Override
    protected Exit run(Session session) throws IOException {
        output.check();
        History all = History.read(session.api(), allNamespaces ? "" : session.namespace(), labels);
        History chosen = name == null ? all : all.named(name);
        if (chosen.jobs().isEmpty()) {
            terminal()
                    .say("No benchmarks found" + (allNamespaces ? "." : " in namespace " + session.namespace() + "."));
        }
        output.print(
                terminal(), Results.of(history ? chosen : chosen.latest()), () -> Results.of(all), Optional.empty());
        return Exit.SETTLED;
    }
}
