package dev.settle.shim.agent;

import dev.settle.host.Causes;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How containerd is restarted on this node, and how that is seen.
 *
 * @param unit the systemd unit, or empty without systemd
 */
record Service(Distro distro, String unit, String socket) {
    static final Duration COMMAND_LIMIT = Duration.ofSeconds(30);
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(250);
    private static final int COMPLAINT_LIMIT = 600;
    // Only these lines are quoted: containerd also logs its whole config, with any registry password in it.
    private static final Pattern COMPLAINT =
            Pattern.compile("^containerd: |level=fatal|failed to load plugin.*\\bcri\\b|Control process exited");

    /** Fails if there is no safe way to restart, so call it before anything is changed. */
    static Service of(Host host, Containerd containerd) throws IOException {
        Distro distro = containerd.distro();
        if (host.simulated()) {
            return new Service(distro, distro.services().get(0) + ".service", containerd.socket());
        }
        if (!Files.isDirectory(host.path("/run/systemd/system"))) {
            Service service = new Service(distro, "", containerd.socket());
            service.restartCommand(host);
            return service;
        }
        String units = host.run(
                        List.of(
                                "systemctl",
                                "list-units",
                                "--type=service",
                                "--state=running",
                                "--plain",
                                "--no-legend",
                                "--full"),
                        COMMAND_LIMIT)
                .text();
        return distro.services().stream()
                .flatMap(pattern -> units.lines()
                        .map(line -> line.strip().split(" ", 2)[0])
                        .filter(name -> name.matches(pattern + "\\.service")))
                .findFirst()
                .map(name -> new Service(distro, name, containerd.socket()))
                .orElseThrow(() -> new IOException("cannot restart containerd: systemd runs no service named "
                        + String.join(" or ", distro.services())));
    }

    /** Differs after each start of containerd, which makes its socket anew. */
    String stamp(Host host) throws IOException {
        try {
            return Files.readAttributes(host.path(socket), "unix:ino,ctime").toString();
        } catch (NoSuchFileException e) {
            return FileChange.ABSENT;
        }
    }

    void restart(Host host) throws IOException {
        if (!unit.isEmpty() && !host.simulated()) {
            // After a few failed starts, systemd would refuse the one that follows a rollback.
            host.run(List.of("systemctl", "reset-failed", unit), COMMAND_LIMIT);
        }
        List<String> command = restartCommand(host);
        host.log(String.join(" ", command));
        Host.Output output = host.run(command, distro.patience());
        if (!output.succeeded()) {
            throw new IOException(String.join(" ", command) + " failed: "
                    + output.text().lines().findFirst().orElse("no output"));
        }
    }

    private List<String> restartCommand(Host host) throws IOException {
        if (!unit.isEmpty()) {
            return List.of("systemctl", "restart", unit);
        }
        if (!distro.rendersConfig()) {
            return List.of("kill", "-HUP", onlyContainerd(host));
        }
        // A node that is a container, as in k3d, is started again by its engine. A machine would be shut down.
        if (host.has("/.dockerenv") || host.has("/run/.containerenv")) {
            return List.of("kill", "-TERM", "1");
        }
        throw new IOException("cannot restart " + distro.services().get(0) + ": this node does not run systemd");
    }

    private static String onlyContainerd(Host host) throws IOException {
        List<String> found = new ArrayList<>();
        for (String process : Imports.matching(host, "/proc/[0-9]*")) {
            if (isContainerd(host.path(process + "/comm"))) {
                found.add(process.substring("/proc/".length()));
            }
        }
        if (found.size() != 1) {
            throw new IOException("cannot restart containerd: this node does not run systemd, and " + found.size()
                    + " processes have that name");
        }
        return found.get(0);
    }

    private static boolean isContainerd(Path name) {
        try {
            return Files.readString(name).strip().equals("containerd");
        } catch (IOException e) {
            // The process has ended since it was listed.
            return false;
        }
    }

    /** Waits until a containerd that started after the stamp answers, and returns its runtimes. */
    Map<String, String> awaitRestart(Host host, Cri cri, String stampBefore) throws IOException {
        long deadline = System.nanoTime() + distro.patience().toNanos();
        String state = "it has not started again";
        for (long left = distro.patience().dividedBy(BETWEEN_CHECKS);
                left > 0 && System.nanoTime() < deadline;
                left--) {
            try {
                if (!stamp(host).equals(stampBefore)) {
                    return cri.runtimes(host.path(socket));
                }
            } catch (Cri.NotLoaded e) {
                throw e;
            } catch (IOException e) {
                state = Causes.of(e);
            }
            host.pause(BETWEEN_CHECKS);
        }
        throw new IOException(
                "containerd did not answer within " + distro.patience().toSeconds() + " s (" + state + ")");
    }

    /** The last thing that the service said was wrong. */
    Optional<String> complaint(Host host, Instant since) {
        try {
            List<String> command = List.of(
                    "journalctl", "--unit", unit, "--since=@" + since.getEpochSecond(), "--output=cat", "--no-pager");
            String log = unit.isEmpty() ? "" : host.run(command, COMMAND_LIMIT).text();
            return log.lines()
                    .filter(line -> COMPLAINT.matcher(line).find())
                    .reduce((earlier, later) -> later)
                    .map(line -> line.substring(0, Math.min(line.length(), COMPLAINT_LIMIT)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
