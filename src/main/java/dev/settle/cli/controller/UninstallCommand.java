package dev.settle.cli.controller;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Features;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Table;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.serve.Wait;
import dev.settle.serve.install.Rollout;
import dev.settle.serve.install.Uninstaller;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "uninstall",
        description = "Remove the controller and its rights. The CRDs and your objects stay, and are listed.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME}"})
final class UninstallCommand extends ClusterCommand {
    /** A pod on a node that is down never stops. */
    private static final Duration STOP_PATIENCE = Duration.ofMinutes(1);

    @Option(
            names = "--force",
            description = "Go ahead although work is under way. It stops where it is, and can be resumed.")
    private boolean force;

    @Mixin
    private final RunOptions run = new RunOptions();

    @Override
    protected Exit run(Session session) {
        Uninstaller uninstaller = new Uninstaller(session.api(), session.settings(), Features.all());
        if (uninstaller.parts().isEmpty()) {
            terminal().say("No controller is installed in namespace " + session.systemNamespace() + ".");
        } else {
            if (!force) {
                uninstaller.requireNoActiveWork();
            }
            if (run.isDryRun()) {
                uninstaller.parts().forEach(part -> terminal().print(part + " would be deleted"));
            } else {
                remove(uninstaller, session);
            }
        }
        Table left = new Table("LEFT", "TO REMOVE IT, IN THIS ORDER");
        uninstaller.leftovers().forEach(leftover -> left.row(leftover.what(), leftover.command()));
        if (!left.isEmpty()) {
            left.print(terminal());
        }
        return Exit.SETTLED;
    }

    private void remove(Uninstaller uninstaller, Session session) {
        Consumer<Ref> removed = ref -> terminal().print(ref + " deleted");
        uninstaller.removeDeployment(removed);
        Wait wait = new Wait(session.api(), session.settings(), terminal().interruption(), terminal()::say);
        if (!(wait.until(Rollout::stopped, Collections.min(List.of(STOP_PATIENCE, run.limit())))
                instanceof Outcome.Settled)) {
            terminal().say("warning: a pod of the controller has not stopped yet; it loses its rights now");
        }
        uninstaller.removeTheRest(removed);
    }
}
