package dev.settle.operation.agent;

import dev.settle.cluster.Durations;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import dev.settle.host.HostLock;
import dev.settle.operation.model.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What has been done on a node for one command. An agent that is killed is followed by another, which walks the same
 * steps: it gets the stored result of each that has ended, waits for one that still runs, and repeats none.
 */
final class Journal {
    /** There is one name, so systemd itself sees to it that two commands never run at once. */
    private static final String UNIT = "settle-operation";

    /** The mkdir is the guard: of all that are started for a step, one gets past it. */
    private static final String RUNNER = """
            step=$1 seconds=$2
            shift 2
            mkdir "$step" || exit 1
            sync "$step/.."
            export PATH="$PATH:/opt/bin" HOME=/root DEBIAN_FRONTEND=noninteractive
            timeout -k 30 "$seconds" "$@" </dev/null >"$step/output" 2>&1
            echo $? >"$step/exit.new"
            sync "$step/exit.new"
            mv "$step/exit.new" "$step/exit"
            sync "$step"
            """;

    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final int GLANCES_PER_QUESTION = 10;
    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final int TIMED_OUT = 124;
    private static final int OUTPUT_READ = 64 * 1024;

    private final Host host;
    private final String folder;
    private final Duration limit;

    Journal(Host host, String id, Duration limit) throws IOException {
        this.host = host;
        this.folder = Request.JOURNALS + "/" + id;
        this.limit = limit;
        AtomicFiles.privateFolder(host.path(folder));
    }

    /** The text that the work gave the first time it got to its end. */
    String remember(String key, HostLock.Work<String> work) throws IOException {
        Path file = host.path(folder + "/" + key);
        if (!Files.exists(file)) {
            AtomicFiles.write(file, work.run(), AtomicFiles.PRIVATE);
        }
        return Files.readString(file);
    }

    Optional<String> recall(String key) throws IOException {
        Path file = host.path(folder + "/" + key);
        return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
    }

    void runAll(String step, List<List<String>> commands) throws IOException {
        for (int i = 0; i < commands.size(); i++) {
            run(step + "-" + (i + 1), commands.get(i));
        }
    }

    /**
     * Runs a program at most once, under systemd, where it outlives the agent and the kubelet.
     *
     * @return the end of its output
     * @throws IOException unless it succeeded
     */
    String run(String step, List<String> argv) throws IOException {
        Path place = host.path(folder + "/" + step);
        host.log((Files.exists(place) ? "already started: " : "running: ") + Words.typed(argv));
        await(step, place, argv);
        int code = Integer.parseInt(Files.readString(place.resolve("exit")).strip());
        String output = output(place);
        output.lines().forEach(host::log);
        if (code != 0) {
            String late = code == TIMED_OUT ? "timed out (the limit is " + Durations.format(limit) + ") and " : "";
            throw Failure.of(argv, late + "exited with code " + code, output);
        }
        return output;
    }

    private void await(String step, Path place, List<String> argv) throws IOException {
        Path exit = place.resolve("exit");
        boolean asked = false;
        for (long glances = 0; !Files.exists(exit); glances++) {
            // The result is written before the unit ends, so it is looked for again after the question.
            if (glances % GLANCES_PER_QUESTION == 0 && unitIsGone() && !Files.exists(exit)) {
                if (asked || Files.exists(place)) {
                    throw Failure.of(argv, "was cut off, as by a reboot, and is not run again unasked", output(place));
                }
                start(step, argv);
                asked = true;
            }
            Duration waited = GLANCE.multipliedBy(glances);
            if (!asked && !Files.exists(place) && waited.compareTo(MARGIN) > 0) {
                throw new IOException(
                        "an earlier command still runs on this node; see `systemctl status " + UNIT + "`");
            } else if (waited.compareTo(limit.plus(MARGIN).plus(MARGIN)) > 0) {
                throw Failure.of(argv, "cannot be stopped; see `systemctl status " + UNIT + "`", output(place));
            }
            host.pause(GLANCE);
        }
    }

    /** No answer, as while systemd reloads, is not taken for an end. */
    private boolean unitIsGone() throws IOException {
        return host.simulated()
                || host.run(List.of("systemctl", "show", "--property=LoadState", UNIT + ".service"), MARGIN)
                        .text()
                        .contains("LoadState=not-found");
    }

    private void start(String step, List<String> argv) throws IOException {
        String runner = folder + "/run.sh";
        remember("run.sh", () -> RUNNER);
        List<String> command = new ArrayList<>(List.of(
                "systemd-run",
                "--unit=" + UNIT,
                "--description=settle operation",
                "--collect",
                "--quiet",
                "--",
                "/bin/sh",
                runner,
                folder + "/" + step,
                Long.toString(limit.toSeconds())));
        // systemd expands variables in arguments.
        argv.forEach(word -> command.add(word.replace("$", "$$")));
        Host.Output started = host.run(command, MARGIN);
        if (!started.succeeded()) {
            throw Failure.of(List.of("systemd-run"), started);
        } else if (host.simulated()) {
            remember(step + "/exit", () -> "0");
        }
    }

    private static String output(Path place) throws IOException {
        Path file = place.resolve("output");
        if (!Files.exists(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - OUTPUT_READ));
            return new String(in.readNBytes(OUTPUT_READ), StandardCharsets.UTF_8);
        }
    }
}
