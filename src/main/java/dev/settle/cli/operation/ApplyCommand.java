package dev.settle.cli.operation;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.OptionalFileOptions;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = "Run an operation from files or flags, or carry on with the same one if it is unfinished.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} --upgrade v1.34.3 --dry-run",
            "  ${COMMAND-FULL-NAME} --upgrade v1.34.3 -l pool=canary --soak 10m",
            "  ${COMMAND-FULL-NAME} --renew-certificates",
            "  ${COMMAND-FULL-NAME} -f workflow.yaml"
        })
final class ApplyCommand extends ClusterCommand {
    @Mixin
    private final OptionalFileOptions input = new OptionalFileOptions();

    @Option(
            names = "--rerun",
            order = 1,
            description = "With -f: replace an operation of the same name, and run it anew.")
    private boolean rerun;

    @Mixin(name = "spec")
    private final SpecFlags flags = new SpecFlags();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        Run run = new Run(session, options, output).rerunning(rerun);
        Result result = run.apply(input.files().isEmpty() ? fromFlags(session) : fromFiles(session));
        return new Attendant(session, run, output).seeThrough(result);
    }

    private ManifestSet fromFiles(Session session) {
        for (var option : Objects.requireNonNull(spec().mixins().get("spec")).options()) {
            if (spec().commandLine().getParseResult().hasMatchedOption(option.longestName())) {
                throw new BadInputException(option.longestName() + " cannot be used with -f; set it in the file");
            }
        }
        ManifestSet manifests = session.read(input.files());
        Outage.sitOut(session, options);
        return manifests;
    }

    private ManifestSet fromFlags(Session session) {
        if (rerun) {
            throw new BadInputException(
                    "--rerun is for -f; with flags, abort the unfinished operation and a new one is made");
        }
        KubeObject draft = flags.operation();
        // Bad flags are refused before the cluster is asked for anything.
        session.made(List.of(draft));
        Outage.sitOut(session, options);
        return session.made(List.of(Operations.named(draft, session.api())));
    }
}
