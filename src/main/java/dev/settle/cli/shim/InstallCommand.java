package dev.settle.cli.shim;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.OptionalFileOptions;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "install",
        description =
                "Install or upgrade a shim, from a manifest or from flags. Running it again retries failed nodes.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} -f shim.yaml",
            "  ${COMMAND-FULL-NAME} spin-v2 --url URL --sha256 HEX -l spin=true"
        })
final class InstallCommand extends ClusterCommand {
    @Completes("Shim")
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The Shim's name, when it is made from flags.")
    private @Nullable String name;

    @Mixin
    private final OptionalFileOptions input = new OptionalFileOptions();

    @Mixin
    private final ShimFlags flags = new ShimFlags();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        return new Run(session, options, output).apply(manifests(session)).print(terminal(), output);
    }

    private ManifestSet manifests(Session session) {
        if (name != null && input.files().isEmpty()) {
            KubeObject shim = flags.toShim(name);
            session.made(List.of(shim));
            // A Shim that is stored under the older API group stays there.
            return session.made(List.of(ShimCommand.named(session, name).stream()
                    .findFirst()
                    .map(stored -> KubeObject.of(stored.ref(), "spec", shim.at("/spec")))
                    .orElse(shim)));
        } else if (name != null || input.files().isEmpty() || flags.isUsed()) {
            throw new BadInputException("give either -f FILE, or a NAME with --url and the other flags");
        }
        ManifestSet manifests = session.read(input.files());
        if (manifests.managed().isEmpty()
                || manifests.managed().stream()
                        .anyMatch(object -> !object.kind().name().equals("Shim"))) {
            throw new BadInputException(String.join(", ", input.files())
                    + " must hold a Shim, and none of settle's other kinds; apply takes any mix");
        }
        return manifests;
    }
}
