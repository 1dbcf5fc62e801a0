package dev.settle.bench.soak;

import dev.settle.bench.stage.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The installed {@code controller serve}, one process after another. */
final class Controller implements AutoCloseable {
    private static final Pattern LIVE_BYTES = Pattern.compile("Total +\\d+ +(\\d+)");

    private final ProcessBuilder command;
    private final Path logs;
    private final List<String> ownExits = new ArrayList<>();
    private final List<Memory> memory = new ArrayList<>();
    private volatile Process process;

    /** In MiB. */
    record Memory(double heap, double resident) {}

    Controller(ProcessBuilder command, Path logs) throws IOException {
        this.command = command.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        logs.resolve("serve.log").toFile()));
        this.logs = logs;
        process = command.start();
    }

    /** SIGKILL, and a new process. */
    void replace() throws IOException {
        close();
        memory.clear();
        process = command.start();
    }

    /** As a kubelet would. */
    void replaceIfItExited() throws IOException {
        if (!process.isAlive()) {
            ownExits.add("serve exited with " + process.exitValue());
            replace();
        }
    }

    List<String> ownExits() {
        return List.copyOf(ownExits);
    }

    /** A histogram of classes begins with a full collection. Each is kept, to show what grew. */
    Memory measure(int minute) throws IOException {
        String pid = String.valueOf(process.pid());
        double resident = Program.megabytes(process, "VmRSS");
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), pid, "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String histogram = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Files.writeString(logs.resolve("heap-" + minute + ".txt"), histogram);
        Memory now = new Memory(liveBytes(histogram) / (1 << 20), resident);
        memory.add(now);
        return now;
    }

    /** Of the present process only. */
    List<Memory> memory() {
        return List.copyOf(memory);
    }

    private static double liveBytes(String histogram) throws IOException {
        Matcher found = LIVE_BYTES.matcher(histogram);
        if (!found.find()) {
            throw new IOException("cannot measure the controller's memory: " + histogram);
        }
        return Long.parseLong(found.group(1));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
