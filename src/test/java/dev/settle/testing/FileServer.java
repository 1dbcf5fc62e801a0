package dev.settle.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves downloads from memory, and notes what was asked for. */
public final class FileServer implements AutoCloseable {
    private final String address;
    private final HttpServer server;
    private final Map<String, HttpHandler> paths = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    public FileServer() {
        this("127.0.0.1");
    }

    /** @param address one of this machine's */
    public FileServer(String address) {
        this.address = address;
        try {
            server = HttpServer.create(new InetSocketAddress(address, 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestURI().toString());
                paths.getOrDefault(exchange.getRequestURI().getRawPath(), missing -> answer(missing, 404, new byte[0]))
                        .handle(exchange);
            }
        });
        server.start();
    }

    /** Returns its URL. */
    public String serve(String path, byte[] content) {
        return handle(path, exchange -> answer(exchange, 200, content));
    }

    public String handle(String path, HttpHandler handler) {
        paths.put(path, handler);
        return url(path);
    }

    public String url(String path) {
        return "http://" + address + ":" + server.getAddress().getPort() + path;
    }

    /** As they were sent. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    public static void answer(HttpExchange exchange, int status, byte[] content) throws IOException {
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, content.length == 0 ? -1 : content.length);
        exchange.getResponseBody().write(content);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
