package dev.settle.cli.controller;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cli.queue.ServeOptions;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.engine.Leases;
import dev.settle.reconcile.engine.Settings;
import dev.settle.serve.Controller;
import dev.settle.serve.Log;
import dev.settle.serve.Selection;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Reconcile continuously, in every namespace unless -n names one, until SIGTERM or Ctrl-C.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} --controllers shim --port 9090"})
final class ServeCommand extends ClusterCommand {
    private static final int WORKER_LIMIT = 256;
    private static final int PORT_LIMIT = 65_535;

    @Mixin
    private final ControllerOptions controllers = new ControllerOptions();

    @Mixin
    private final ServeOptions queue = new ServeOptions();

    @Option(
            names = "--workers",
            paramLabel = "COUNT",
            description = "How many objects are reconciled at once (default: 8).")
    private @Nullable Integer workers;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description =
                    "For /healthz, /readyz and /metrics (default: 8080; outside a cluster, a free one if that is taken).")
    private @Nullable Integer port;

    @Option(
            names = "--leader-lease",
            paramLabel = "NAME",
            description =
                    "The Lease in the system namespace that replicas compete for (default: one for each choice of --controllers and -n).")
    private @Nullable String leaderLease;

    @Override
    protected Exit run(Session session) throws IOException {
        // Asked for first, so that a signal during the login also ends in a clean stop.
        CompletableFuture<Void> stop = terminal().interruption();
        require(
                workers == null || (workers >= 1 && workers <= WORKER_LIMIT),
                "--workers must be from 1 to " + WORKER_LIMIT);
        require(port == null || (port >= 0 && port <= PORT_LIMIT), "--port must be from 0 to " + PORT_LIMIT);
        require(
                leaderLease == null || Names.isDnsSubdomain(leaderLease),
                "--leader-lease must be a valid name for a Lease");
        Map<String, String> environment = terminal().environment();
        boolean inCluster =
                !environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").isEmpty();
        Selection selection = queue.applyTo(
                controllers.in(session.explicitNamespace().orElse("")).served(environment, inCluster),
                environment,
                inCluster);
        Settings settings =
                workers == null ? session.settings() : session.settings().withWorkers(workers);
        Ref lease = leaderLease == null
                ? Controller.leaseFor(selection, settings)
                : Kind.LEASE.ref(settings.systemNamespace(), leaderLease);
        String identity = Leases.identity("controller", environment);
        OptionalInt chosen = port == null ? OptionalInt.empty() : OptionalInt.of(port);
        new Controller(
                        session.api(),
                        selection,
                        settings,
                        lease,
                        identity,
                        chosen,
                        inCluster,
                        new Log(terminal().err()))
                .serveUntil(stop);
        return Exit.SETTLED;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadInputException(otherwise);
        }
    }
}
