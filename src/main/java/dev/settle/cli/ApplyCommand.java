package dev.settle.cli;

import dev.settle.cli.print.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = "Store manifests, and reconcile settle's kinds among them until each has settled or failed.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} -f manifests/ --timeout 10m"})
final class ApplyCommand extends ClusterCommand {
    @Mixin
    private final FileOptions input = new FileOptions();

    @Option(
            names = "--rerun",
            description = "Replace an operation, benchmark or test run of the same name, and run it anew.")
    private boolean rerun;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        return new Run(session, options, output)
                .rerunning(rerun)
                .apply(session.read(input.files))
                .print(terminal(), output);
    }
}
