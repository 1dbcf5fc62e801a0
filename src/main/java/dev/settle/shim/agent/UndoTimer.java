package dev.settle.shim.agent;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/**
 * A systemd timer that undoes the journal's change unless an agent ends it first. If the agent dies while containerd is
 * down, no second one can start, and nothing else would bring the node back.
 */
final class UndoTimer {
    static final String SCRIPT = Journal.FOLDER + "/undo.sh";
    private static final String UNIT = "settle-shim-undo";
    private static final int MARGIN_SECONDS = 30;

    private UndoTimer() {}

    /** Starts it, or starts it afresh. It allows for the restart command and then for the wait. */
    static void arm(Host host, Journal journal, Service service) throws IOException {
        if (!isAvailable(host, service)) {
            return;
        }
        StringBuilder files = new StringBuilder();
        for (int i = journal.files().size() - 1; i >= 0; i--) {
            Journal.Item item = journal.files().get(i);
            files.append(i + " " + item.after() + " " + item.path() + "\n");
        }
        AtomicFiles.write(host.path(Journal.FOLDER + "/files"), files.toString(), AtomicFiles.PRIVATE);
        try (InputStream script = Objects.requireNonNull(UndoTimer.class.getResourceAsStream("undo.sh"))) {
            AtomicFiles.write(host.path(SCRIPT), script.readAllBytes(), AtomicFiles.PRIVATE);
        }
        disarm(host, service);
        long delay = 2 * service.distro().patience().toSeconds() + MARGIN_SECONDS;
        Host.Output output = host.run(
                List.of(
                        "systemd-run",
                        "--unit=" + UNIT,
                        "--collect",
                        "--on-active=" + delay,
                        "--timer-property=AccuracySec=1s",
                        "/bin/sh",
                        SCRIPT,
                        service.unit()),
                Service.COMMAND_LIMIT);
        if (!output.succeeded()) {
            host.log("going on without the timer that undoes a change if this pod dies: "
                    + output.text().strip());
        }
    }

    static void disarm(Host host, Service service) throws IOException {
        if (isAvailable(host, service)) {
            host.run(List.of("systemctl", "stop", UNIT + ".timer"), Service.COMMAND_LIMIT);
        }
    }

    static boolean hasFired(Host host) throws IOException {
        return host.has(Journal.FOLDER + "/undone");
    }

    private static boolean isAvailable(Host host, Service service) {
        return !host.simulated() && !service.unit().isEmpty();
    }
}
