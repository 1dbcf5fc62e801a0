package dev.settle.cluster.login;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy for one connection, which it joins to a port on loopback whatever it is asked for. */
final class Tunnel implements AutoCloseable {
    private final InetAddress loopback = InetAddress.getByName("127.0.0.1");
    private final ServerSocket listener = new ServerSocket(0, 1, loopback);
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private final CompletableFuture<List<String>> request = new CompletableFuture<>();

    Tunnel(int port) throws IOException {
        threads.execute(() -> {
            try (Socket client = listener.accept();
                    Socket server = new Socket(loopback, port)) {
                BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
                request.complete(in.lines().takeWhile(line -> !line.isEmpty()).toList());
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
                threads.execute(() -> copy(server, client));
                copy(client, server);
            } catch (IOException e) {
                request.completeExceptionally(e);
            }
        });
    }

    private static void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ignored) {
            // One side hung up.
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The lines of the CONNECT request. */
    List<String> request() {
        return request.getNow(List.of());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
