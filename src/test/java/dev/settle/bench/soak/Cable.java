package dev.settle.bench.soak;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A port on loopback that leads to a server, and can be pulled out: connections then break, and new ones too. */
final class Cable implements Closeable {
    private final URI server;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final List<Socket> sockets = new ArrayList<>();
    private boolean pulled;

    /** @param url of the server, with its port */
    Cable(String url) throws IOException {
        server = URI.create(url);
        inBackground(() -> {
            while (!listener.isClosed()) {
                connect(listener.accept());
            }
        });
    }

    /** The server's URL, by way of this cable. */
    String url() {
        return server.toString()
                .replace(server.getHost() + ":" + server.getPort(), "127.0.0.1:" + listener.getLocalPort());
    }

    synchronized void pull() throws IOException {
        pulled = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    synchronized void plugIn() {
        pulled = false;
    }

    private synchronized void connect(Socket near) throws IOException {
        if (pulled) {
            near.close();
            return;
        }
        Socket far = new Socket(server.getHost(), server.getPort());
        sockets.removeIf(Socket::isClosed);
        sockets.addAll(List.of(near, far));
        carry(near, far);
        carry(far, near);
    }

    private static void carry(Socket from, Socket to) {
        inBackground(() -> {
            try (from;
                    to) {
                to.setTcpNoDelay(true);
                from.getInputStream().transferTo(to.getOutputStream());
            }
        });
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // That is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        pull();
    }
}
