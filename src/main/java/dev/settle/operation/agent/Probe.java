package dev.settle.operation.agent;

import dev.settle.host.Host;
import dev.settle.operation.model.Version;
import dev.settle.text.Prose;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Questions to a host. They change nothing, so they need no journal. */
record Probe(Host host) {
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final Pattern UNIT_PROGRAM = Pattern.compile("path=(/\\S*/kubelet) ");

    /** @throws IOException unless the program succeeds */
    String ask(List<String> argv) throws IOException {
        Host.Output output = host.run(argv, LIMIT);
        if (!output.succeeded()) {
            throw Failure.of(argv, output);
        }
        return output.text().strip();
    }

    /** Where a program is. For the kubelet, that is what its unit starts. */
    Optional<String> find(String program) throws IOException {
        if (host.simulated()) {
            return Optional.of("/usr/bin/" + program);
        }
        if (program.equals("kubelet")) {
            Matcher unit = UNIT_PROGRAM.matcher(ask(List.of("systemctl", "show", "--property=ExecStart", "kubelet")));
            if (unit.find()) {
                return Optional.of(unit.group(1));
            }
        }
        Host.Output found = host.run(List.of("/bin/sh", "-c", "command -v \"$1\"", "sh", program), LIMIT);
        return found.succeeded() ? Optional.of(found.text().strip()) : Optional.empty();
    }

    String require(String program) throws IOException {
        return find(program)
                .orElseThrow(() -> new IOException(Prose.head(program, 200) + " was not found on the node"));
    }

    /** What an installed program says it is; empty in the sandbox. */
    Optional<Version> version(String program) throws IOException {
        return version(program, require(program));
    }

    Optional<Version> version(String program, String path) throws IOException {
        List<String> argv = switch (program) {
            case "kubeadm" -> List.of(path, "version", "--output=short");
            case "kubectl" -> List.of(path, "version", "--client");
            default -> List.of(path, "--version");
        };
        String said = ask(argv);
        Optional<Version> version = Version.find(said);
        if (version.isEmpty() && !host.simulated()) {
            throw Failure.of(argv, "printed no version", said);
        }
        return version;
    }

    void requireVersion(String program, String path, Version wanted) throws IOException {
        Version found = version(program, path).orElse(wanted);
        if (!found.equals(wanted)) {
            throw new IOException(path + " is " + program + " " + found + ", not " + wanted);
        }
    }

    void requireFile(String path, String purpose) throws IOException {
        if (!host.simulated() && !host.has(path)) {
            throw new IOException(path + " is missing, and is needed " + purpose);
        }
    }
}
