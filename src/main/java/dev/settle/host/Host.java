package dev.settle.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The machine that an agent works on: a real node, a pod's own file system, or a folder of the sandbox. */
public interface Host {
    /** Where an absolute path of the host can be opened. Every link in it is followed as the host would. */
    Path path(String absolutePath) throws IOException;

    /** The reverse of {@link #path}: what the host itself calls a file. */
    default String nameOf(Path file) throws IOException {
        return "/" + path("/").relativize(file);
    }

    /** Whether there is a file or a folder at an absolute path of the host. */
    default boolean has(String absolutePath) throws IOException {
        return Files.exists(path(absolutePath));
    }

    /** Runs a program on the host. One that outlasts the limit is killed, which is an exception. */
    Output run(List<String> command, Duration limit) throws IOException;

    /** Lets time pass between two checks. */
    void pause(Duration duration) throws IOException;

    /** A line for the pod's log. */
    void log(String line);

    /** The pod's environment. */
    Map<String, String> environment();

    /** True in the sandbox, where commands are recorded and succeed with no output. */
    boolean simulated();

    /** @param text the end of what the program wrote, both streams together */
    record Output(int exitCode, String text) {
        public boolean succeeded() {
            return exitCode == 0;
        }
    }
}
