package dev.settle.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a program with no input, a time limit and bounded output. */
final class Programs {
    static final int OUTPUT_LIMIT = 256 * 1024;
    private static final Duration LAST_WORDS = Duration.ofSeconds(5);

    private Programs() {}

    static Host.Output run(ProcessBuilder builder, String name, Duration limit) throws IOException {
        Process process = builder.redirectErrorStream(true).start();
        process.getOutputStream().close();
        Tail tail = new Tail();
        Thread reader = new Thread(() -> tail.drain(process), "output of " + name);
        reader.setDaemon(true);
        reader.start();
        try {
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException(name + " did not end within " + limit.toSeconds() + " s, and was killed");
            }
            // A daemon that the program started may hold the pipe open for ever.
            reader.join(LAST_WORDS.toMillis());
            return new Host.Output(process.exitValue(), tail.text());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(name + " was stopped");
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> descendants = process.descendants().toList();
                process.destroyForcibly();
                descendants.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static final class Tail extends ByteArrayOutputStream {
        void drain(Process process) {
            try {
                process.getInputStream().transferTo(this);
            } catch (IOException e) {
                writeBytes("\n(the rest of the output was lost)".getBytes(StandardCharsets.UTF_8));
            }
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            if (count > 2 * OUTPUT_LIMIT) {
                System.arraycopy(buf, count - OUTPUT_LIMIT, buf, 0, OUTPUT_LIMIT);
                count = OUTPUT_LIMIT;
            }
        }

        synchronized String text() {
            int start = Math.max(0, count - OUTPUT_LIMIT);
            return new String(buf, start, count - start, StandardCharsets.UTF_8);
        }
    }
}
