package dev.settle.cli.shim;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "uninstall",
        description = "Take a shim off its nodes, wait until that is done, and delete the Shim.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} spin-v2"})
final class UninstallCommand extends ClusterCommand {
    @Completes("Shim")
    @Parameters(arity = "0..*", paramLabel = "NAME", description = "The Shims.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-f", "--filename"},
            order = 0,
            paramLabel = "FILE",
            description = "Take the Shims' names from a manifest; repeatable.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--ignore-not-found", order = 1, description = "A Shim that does not exist is not an error.")
    private boolean ignoreNotFound;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        List<String> wanted = new ArrayList<>(names);
        if (!files.isEmpty()) {
            session.read(files).managed().stream()
                    .filter(object -> object.kind().name().equals("Shim"))
                    .forEach(shim -> wanted.add(shim.name()));
        }
        if (wanted.isEmpty()) {
            throw new BadInputException("name a Shim, or give -f with a file that holds one");
        }
        List<KubeObject> shims = wanted.stream()
                .distinct()
                .flatMap(name -> stored(session, name).stream())
                .toList();
        return new Run(session, options, output).delete(shims, List.of()).print(terminal(), output);
    }

    private List<KubeObject> stored(Session session, String name) {
        List<KubeObject> found = ShimCommand.named(session, name);
        if (found.isEmpty() && !ignoreNotFound) {
            throw new BadInputException("there is no Shim named " + name);
        }
        return found;
    }
}
