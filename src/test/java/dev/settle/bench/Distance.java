package dev.settle.bench;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A port on loopback that leads to another, and adds time to each round trip without limiting the flow. */
final class Distance implements Closeable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final int target;
    private final long oneWayNanos;

    private interface Io {
        void run() throws IOException;
    }

    Distance(int target, Duration roundTrip) throws IOException {
        this.target = target;
        this.oneWayNanos = roundTrip.toNanos() / 2;
        inBackground(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket near = listener.accept();
            Socket far = new Socket(InetAddress.getLoopbackAddress(), target);
            inBackground(() -> carry(near, far));
            inBackground(() -> carry(far, near));
        }
    }

    /** One thread with one delay keeps the bytes in order. */
    private void carry(Socket from, Socket to) throws IOException {
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
        try {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[64 * 1024];
            for (int count = from.getInputStream().read(buffer);
                    count >= 0;
                    count = from.getInputStream().read(buffer)) {
                byte[] bytes = Arrays.copyOf(buffer, count);
                delay(later, () -> to.getOutputStream().write(bytes));
            }
        } finally {
            delay(later, to::close);
            later.shutdown();
        }
    }

    private void delay(ScheduledExecutorService later, Io work) {
        var unused = later.schedule(() -> untilClosed(work), oneWayNanos, TimeUnit.NANOSECONDS);
    }

    private static void inBackground(Io work) {
        Thread thread = new Thread(() -> untilClosed(work), "distance");
        thread.setDaemon(true);
        thread.start();
    }

    private static void untilClosed(Io work) {
        try {
            work.run();
        } catch (IOException closed) {
            // One end hung up, which is how every connection ends.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
