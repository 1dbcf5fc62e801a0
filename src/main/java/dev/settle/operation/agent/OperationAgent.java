package dev.settle.operation.agent;

import dev.settle.cluster.Json;
import dev.settle.host.Agent;
import dev.settle.host.Host;
import dev.settle.host.HostLock;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.Version;
import dev.settle.text.Prose;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Carries out one command on the node that it runs on. */
public final class OperationAgent implements Agent<Request> {
    @Override
    public String name() {
        return Request.AGENT;
    }

    @Override
    public Class<Request> requestType() {
        return Request.class;
    }

    @Override
    public String run(Request request, Host host) throws IOException {
        NodeWork work = work(request, host);
        if (request.dryRun()) {
            return text(Report.of(work.check()), host);
        }
        return HostLock.holding(host, () -> {
            if (request.attachOnly() && !host.has(Request.JOURNALS + "/" + request.id())) {
                return Json.text(Report.NOT_BEGUN);
            }
            Journal journal = new Journal(host, request.id(), request.limit());
            // What was true before the work need not be true half-way, so an agent that takes over does not check.
            journal.remember("checked", work::check);
            return journal.remember("report", () -> text(work.run(journal), host));
        });
    }

    private static String text(Report report, Host host) {
        return Json.text(host.simulated() ? report.asSimulated() : report);
    }

    private static NodeWork work(Request request, Host host) throws IOException {
        Command command = request.command();
        return switch (command.type()) {
            case PREFLIGHT -> new Preflight(host, request, command.as(Action.Preflight.class));
            case BACKUP -> new Backup(host, request);
            case RENEW -> new Renewal(host, command.as(Action.Renew.class), request.id());
            case UPGRADE_APPLY, UPGRADE_NODE -> new KubeadmUpgrade(host, request, command.as(Action.Kubeadm.class));
            case KUBEADM -> new KubeadmInstall(new Installer(host, request, command.as(Action.Release.class)));
            case KUBELET -> new KubeletUpgrade(new Installer(host, request, command.as(Action.Release.class)));
            case EXEC -> new Program(host, command.as(Action.Exec.class).command());
            default -> throw new IOException(command.type().key() + " is not a command for a node");
        };
    }

    private record Program(Host host, List<String> argv) implements NodeWork {
        @Override
        public String check() throws IOException {
            return "found " + Prose.head(new Probe(host).require(argv.get(0)), 200);
        }

        @Override
        public Report run(Journal journal) throws IOException {
            String output = Failure.tail(journal.run("exec", argv), 1000);
            return new Report("exit code 0", output.isEmpty() ? null : output, null, List.of(), false);
        }
    }

    private record KubeadmInstall(Installer installer) implements NodeWork {
        @Override
        public String check() throws IOException {
            installer.check(Action.Release.KUBEADM);
            return "kubeadm can be had";
        }

        @Override
        public Report run(Journal journal) throws IOException {
            installer.install(Action.Release.KUBEADM, journal);
            Optional<Version> version =
                    new Probe(installer.host()).version("kubeadm").or(installer.release()::version);
            return Report.of("kubeadm is " + version.map(Version::toString).orElse("in place"));
        }
    }
}
