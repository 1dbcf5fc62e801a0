package dev.settle.bench.stage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A process that is being timed. What it prints goes to files. */
public final class Program implements AutoCloseable {
    private static final long LIMIT_NANOS = TimeUnit.MINUTES.toNanos(15);
    private static final long LOOK_MILLIS = 25;

    private final List<String> command;
    private final Path out;
    private final Path err;
    private final long start = System.nanoTime();
    private final Process process;
    private double peak = Double.NaN;
    private double cpuSeconds = Double.NaN;

    Program(ProcessBuilder builder, Path logs) throws IOException {
        command = builder.command();
        out = logs.resolve("out");
        err = logs.resolve("err");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.getOutputStream().close();
    }

    /** Waits for it to exit with 0. */
    public Sample await() throws IOException {
        return await(0);
    }

    public Sample await(int exit) throws IOException {
        try {
            watch(() -> false);
            Sample sample = Sample.since(start).withUse(cpuSeconds, peak);
            if (process.exitValue() != exit) {
                throw failure("exited with " + process.exitValue() + " instead of " + exit);
            }
            return sample;
        } finally {
            close();
        }
    }

    /** For a program that stays: what it has cost from its start until this holds. */
    public Sample until(BooleanSupplier done) throws IOException {
        if (!watch(done)) {
            throw failure("exited with " + process.exitValue());
        }
        look();
        return Sample.since(start).withUse(cpuSeconds, peak);
    }

    /** For a program that stays: what it costs from the trigger until the watcher has seen enough. */
    public Sample serving(Runnable trigger, Watcher.Count work) throws IOException {
        look();
        double cpuBefore = cpuSeconds;
        long begin = System.nanoTime();
        trigger.run();
        until(work::isReached);
        return Sample.between(begin, work.reachedAt()).withUse(cpuSeconds - cpuBefore, peak);
    }

    /** False if it exits first. */
    private boolean watch(BooleanSupplier done) throws IOException {
        try {
            while (!done.getAsBoolean()) {
                if (process.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                    return false;
                } else if (System.nanoTime() - start > LIMIT_NANOS) {
                    throw failure("took too long");
                }
                look();
            }
            return true;
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    private void look() {
        try {
            peak = megabytes(process, "VmHWM");
            process.info().totalCpuDuration().map(Duration::toMillis).ifPresent(millis -> cpuSeconds = millis / 1e3);
        } catch (IOException gone) {
            // The last reading stands.
        }
    }

    /** A field of the process's status, where Linux's /proc has it. */
    public static double megabytes(Process process, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .findFirst()
                .orElseThrow(() -> new IOException("process " + process.pid() + " has no " + field));
    }

    /** Waits for it to exit with 0, having printed so many lines in which the expression is found. */
    public Sample printing(int lines, String expression) throws IOException {
        Sample sample = await();
        expectLines(lines, expression);
        return sample;
    }

    public void expectLines(int lines, String expression) throws IOException {
        long found = output().lines()
                .filter(Pattern.compile(expression).asPredicate())
                .count();
        if (found != lines) {
            throw failure("printed " + found + " lines with `" + expression + "` instead of " + lines);
        }
    }

    public String output() throws IOException {
        return Files.readString(out);
    }

    private IOException failure(String what) throws IOException {
        return new IOException(String.join(" ", command) + " " + what + ":\n" + end(out) + end(err));
    }

    private static String end(Path log) throws IOException {
        String text = Files.readString(log);
        return text.substring(Math.max(0, text.length() - 600));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
