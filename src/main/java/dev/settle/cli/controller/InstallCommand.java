package dev.settle.cli.controller;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.reconcile.Outcome;
import dev.settle.serve.Wait;
import dev.settle.serve.install.Installation;
import dev.settle.serve.install.Installer;
import dev.settle.serve.install.Rollout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "install",
        description = "Install or upgrade the CRDs, the namespace and the controller, and wait until it is ready.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} --image registry.example/settle:1",
            "  ${COMMAND-FULL-NAME} --crds-only"
        })
final class InstallCommand extends ClusterCommand {
    @Mixin
    private final InstallOptions options = new InstallOptions();

    @Option(
            names = "--adopt",
            description =
                    "Take over CRDs that another controller installed, keeping every object. Stop that controller first.")
    private boolean adopt;

    @Option(names = "--no-wait", description = "Do not wait for the controller to be ready.")
    private boolean noWait;

    @Mixin
    private final RunOptions run = new RunOptions();

    @Override
    protected Exit run(Session session) {
        Installation installation = options.installation(session, adopt);
        if (run.isDryRun()) {
            installation.all().forEach(object -> terminal().print(object + " would be applied"));
            return Exit.SETTLED;
        }
        new Installer(
                        session.api(),
                        installation,
                        (ref, action) -> terminal().print(ref + " " + action),
                        warning -> terminal().say("warning: " + warning))
                .install(adopt);
        if (installation.crdsOnly() || noWait) {
            return Exit.SETTLED;
        }
        Rollout rollout = new Rollout(session.api().now());
        return tell(new Wait(session.api(), installation.settings(), terminal().interruption(), terminal()::say)
                .until(rollout::ready, run.limit()));
    }

    private Exit tell(Outcome outcome) {
        if (outcome instanceof Outcome.Settled) {
            terminal().say((outcome.reason().equals(Rollout.NO_DEPLOYMENTS) ? "warning: " : "") + outcome.message());
            return Exit.SETTLED;
        } else if (outcome instanceof Outcome.Failed) {
            terminal().say("error: the controller does not start: " + outcome.message());
            return Exit.FAILED;
        }
        terminal().say("stopped " + outcome.message() + "; everything is applied, and the same command waits again");
        return Exit.UNFINISHED;
    }
}
