package dev.settle.sandbox;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finding programs, and starting them out of the terminal's reach. */
final class Processes {
    /** Kills the server when standard input closes, which it does however this JVM ends. */
    private static final String WATCHDOG = """
            exec 3<&0
            "$@" </dev/null 3<&- &
            server=$!
            { read -r _ <&3; kill -9 "$server"; } &
            wait "$server"
            kill "$!" 2>/dev/null
            """;

    private Processes() {}

    static Optional<Path> find(String program, Map<String, String> environment) {
        return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(Processes::isProgram)
                .findFirst();
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** A command in a process group of its own, so that Ctrl-C does not reach it. macOS has no setsid, but has Perl. */
    static ProcessBuilder detached(List<String> command, Path log) {
        List<String> words = new ArrayList<>(find("setsid", System.getenv())
                .map(setsid -> List.of(setsid.toString()))
                .or(() -> find("perl", System.getenv())
                        .map(perl -> List.of(perl.toString(), "-e", "setpgrp; exec @ARGV")))
                .orElse(List.of()));
        words.addAll(command);
        return logged(words, log);
    }

    static ProcessBuilder logged(List<String> command, Path log) {
        return new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    }

    /** A server that cannot outlive this JVM, and that stays up while an interrupted command tidies. */
    static ProcessBuilder server(List<String> command, Path log) {
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", WATCHDOG, "settle-sandbox"));
        words.addAll(command);
        return detached(words, log);
    }

    /** Deletes a folder when it is stopped or this JVM ends, however that happens. */
    static Process janitor(Path folder) throws IOException {
        List<String> command = List.of("/bin/sh", "-c", "read -r _; rm -rf -- \"$0\"", folder.toString());
        return detached(command, Path.of("/dev/null")).start();
    }

    /** Ends a {@link #server} or a {@link #janitor}, and waits for that. */
    static void stop(Process server) throws IOException {
        server.getOutputStream().close();
        server.onExit().join();
    }

    /** The last lines of a log, for an error message. */
    static String tail(Path log) throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 5), lines.size()));
    }
}
