package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.LabelOptions;
import dev.settle.cli.NamespaceOptions;
import dev.settle.cli.Session;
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

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Mixin
    private final NamespaceOptions namespaces = new NamespaceOptions();

    @Mixin
    private final ResultOutput output = new ResultOutput();

    @Override
    protected Exit run(Session session) throws IOException {
        output.check();
        History all = History.read(session.api(), namespaces.scope(session), labels.selector());
        History chosen = name == null ? all : all.named(name);
        if (chosen.jobs().isEmpty()) {
            terminal().say("No benchmarks found" + namespaces.where(session));
        }
        output.print(
                terminal(), Results.of(history ? chosen : chosen.latest()), () -> Results.of(all), Optional.empty());
        return Exit.SETTLED;
    }
}
