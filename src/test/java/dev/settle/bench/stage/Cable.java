package dev.settle.bench.stage;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A port on loopback that leads to a server. It adds time to each round trip without limiting the flow, and can be
 * pulled out: connections then break, and new ones too.
 */
public final class Cable implements Closeable {
    private final URI server;
    private final long oneWayNanos;
    private final ServerSocket listener;
    private final List<Socket> sockets = new ArrayList<>();
    private boolean pulled;
    private boolean used;

    private interface Io {
        void run() throws IOException;
    }

    public Cable(String url, Duration roundTrip) throws IOException {
        server = URI.create(url);
        if (server.getPort() < 0) {
            throw new IllegalArgumentException(url + " needs a port");
        }
        oneWayNanos = roundTrip.toNanos() / 2;
        listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        inBackground(() -> {
            while (!listener.isClosed()) {
                connect(listener.accept());
            }
        });
    }

    /** The text, with this cable's address in place of the server's. */
    public String reroute(String text) {
        return text.replace(server.getHost() + ":" + server.getPort(), "127.0.0.1:" + listener.getLocalPort());
    }

    public String url() {
        return reroute(server.toString());
    }

    public synchronized boolean wasUsed() {
        return used;
    }

    public synchronized void pull() throws IOException {
        pulled = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    public synchronized void plugIn() {
        pulled = false;
    }

    private synchronized void connect(Socket near) throws IOException {
        if (pulled) {
            near.close();
            return;
        }
        Socket far = new Socket(server.getHost(), server.getPort());
        used = true;
        sockets.removeIf(Socket::isClosed);
        sockets.addAll(List.of(near, far));
        inBackground(() -> carry(near, far));
        inBackground(() -> carry(far, near));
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
        Thread thread = new Thread(() -> untilClosed(work), "cable");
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
        pull();
    }
}
