package dev.settle.operation.agent;

import dev.settle.host.Host;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.Version;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Installs the kubelet and kubectl, restarts the kubelet, and puts the old one back if the new one does not stay up. */
record KubeletUpgrade(Installer installer) implements NodeWork {
    private static final Duration GLANCE = Duration.ofSeconds(1);
    /** A kubelet that refuses its settings exits well within this. */
    private static final int STEADY_GLANCES = 5;

    private static final int GLANCES = 60;

    private Host host() {
        return installer.host();
    }

    @Override
    public String check() throws IOException {
        installer.check(Action.Release.KUBELET);
        Optional<Version> next = next();
        Optional<Version> server =
                Version.find(Objects.requireNonNullElse(installer.request().server(), ""));
        // In a dry run, and in the sandbox, the API server has not moved.
        boolean real = !installer.request().dryRun() && !host().simulated();
        if (real
                && next.isPresent()
                && server.isPresent()
                && next.get().minor() > server.get().minor()) {
            throw new IOException(
                    "a kubelet at " + next.get() + " would be newer than the API server, which is at " + server.get());
        }
        return "the kubelet can be had";
    }

    private Optional<Version> next() throws IOException {
        Optional<Version> named = installer.release().version();
        return named.isPresent() ? named : new Probe(host()).version("kubelet");
    }

    @Override
    public Report run(Journal journal) throws IOException {
        Optional<String> trouble = journal.recall("trouble");
        if (trouble.isEmpty()) {
            installer.install(Action.Release.KUBELET, journal);
            journal.runAll("restart", Action.Release.RESTART_KUBELET);
            if (host().simulated() || staysUp()) {
                return Report.of("the kubelet is restarted", next());
            }
        }
        List<String> lastWords = List.of("journalctl", "--unit=kubelet", "--lines=15", "--output=cat", "--no-pager");
        String log = journal.remember(
                "trouble", () -> host().run(lastWords, Duration.ofMinutes(1)).text());
        // Without a kubelet the node could not even report this failure.
        boolean restored = installer.restore("kubelet");
        if (restored) {
            journal.runAll("roll-back", Action.Release.RESTART_KUBELET);
        }
        throw new IOException("the new kubelet does not stay up" + (restored ? ", so the old one was put back" : "")
                + "\n" + Failure.tail(log));
    }

    private boolean staysUp() throws IOException {
        String last = "";
        int steady = 0;
        for (int glance = 0; glance < GLANCES && steady < STEADY_GLANCES; glance++) {
            host().pause(GLANCE);
            String process = new Probe(host()).ask(List.of("systemctl", "show", "--property=MainPID", "kubelet"));
            steady = process.equals(last) && !process.equals("MainPID=0") ? steady + 1 : 0;
            last = process;
        }
        return steady == STEADY_GLANCES;
    }
}
