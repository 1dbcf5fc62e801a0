package dev.settle.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waiting for a process that has no way to announce that it is up. */
final class Await {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long PAUSE_MILLIS = 25;

    private Await() {}

    /** Fails with the end of the log if the process ends first, or takes too long. */
    static void started(String name, Process process, Path log, BooleanSupplier isUp) throws IOException {
        Instant limit = Instant.now().plus(PATIENCE);
        while (!isUp.getAsBoolean()) {
            if (!process.isAlive() || Instant.now().isAfter(limit)) {
                String what = process.isAlive() ? " did not start in " + PATIENCE.toMinutes() + " minutes" : " stopped";
                throw new IOException(name + what + ":\n" + Processes.tail(log));
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while " + name + " was starting");
            }
        }
    }
}
