package dev.settle.cli.controller;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cli.print.ManifestOutput;
import dev.settle.cluster.KubeObject;
import dev.settle.serve.install.CiRole;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "manifests",
        description = "Print what install applies, or the role of a pipeline. Needs no cluster.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} --image registry.example/settle:1",
            "  ${COMMAND-FULL-NAME} --ci-role -n ci --controllers executor"
        })
final class ManifestsCommand extends ClusterCommand {
    @Mixin
    private final InstallOptions options = new InstallOptions();

    @Option(
            names = "--ci-role",
            description =
                    "Print the account settle-ci, in the namespace of -n, with the rights for one-shot runs. Unless --controllers names more, these are the runs that stay in that namespace.")
    private boolean ciRole;

    @Mixin
    private final ManifestOutput output = new ManifestOutput();

    @Override
    protected Exit run(Session session) {
        List<KubeObject> objects = ciRole
                ? CiRole.of(
                        options.controllers.in(""),
                        session.explicitNamespace().orElse("default"),
                        session.systemNamespace())
                : options.installation(session, false).all();
        output.print(terminal(), objects);
        return Exit.SETTLED;
    }
}
