package dev.settle.bench;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that is being timed. Its output is thrown away, and what it says on stderr is kept for a failure. */
final class Program implements AutoCloseable {
    private static final long LIMIT_NANOS = TimeUnit.MINUTES.toNanos(30);
    private static final long LOOK_MILLIS = 25;

    private final List<String> command;
    private final Path log;
    private final long start = System.nanoTime();
    private final Process process;
    private double peak = Double.NaN;

    Program(List<String> command, Map<String, String> environment, Path log) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(log.toFile());
        builder.environment().putAll(environment);
        this.command = command;
        this.log = log;
        this.process = builder.start();
        process.getOutputStream().close();
    }

    /** Waits for it to exit with 0. */
    Sample await() throws IOException {
        try {
            while (!process.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS) && System.nanoTime() - start < LIMIT_NANOS) {
                peakMegabytes();
            }
            Sample sample = Sample.since(start).withMegabytes(peak);
            if (process.isAlive() || process.exitValue() != 0) {
                throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(log));
            }
            return sample;
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            close();
        }
    }

    /** The most resident memory that it has had, where Linux's /proc tells. */
    double peakMegabytes() {
        try {
            Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .forEach(line -> peak = Long.parseLong(line.replaceAll("\\D", "")) / 1024.0);
        } catch (IOException gone) {
            // The last reading stands.
        }
        return peak;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
