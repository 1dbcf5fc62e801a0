package dev.settle.cli.controller;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Features;
import dev.settle.cli.Session;
import dev.settle.cli.Table;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.serve.Wait;
import dev.settle.serve.install.Rollout;
import dev.settle.serve.install.Uninstaller;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "uninstall",
        description = "Remove the controller and its rights. The CRDs and your objects stay, and are listed.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME}"})
final class UninstallCommand extends ClusterCommand {
    @Option(
            names = "--force",
            description = "Go ahead although work is under way. It stops where it is, and can be resumed.")
    private boolean force;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long to wait for the controller's pods to stop (default: 1m).")
    private Duration timeout = Duration.ofMinutes(1);

    @Option(names = "--dry-run", description = "List what would be removed, and change nothing.")
    private boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            hidden = true,
            description = "Accepted as on other commands; nothing is asked.")
    boolean yes;

    @Override
    protected Exit run(Session session) {
        Uninstaller uninstaller = new Uninstaller(
                session.api(),
                session.settings(),
                Features.reconcilers().stream().map(Reconciler::definition).toList());
        if (uninstaller.parts().isEmpty()) {
            terminal().say("No controller is installed in namespace " + session.systemNamespace() + ".");
        } else {
            if (!force) {
                uninstaller.requireNoActiveWork();
            }
            if (dryRun) {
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
        if (!(wait.until(Rollout::stopped, timeout) instanceof Outcome.Settled)) {
            terminal().say("warning: a pod of the controller has not stopped yet; it loses its rights now");
        }
        uninstaller.removeTheRest(removed);
    }
}
