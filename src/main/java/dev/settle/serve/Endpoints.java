package dev.settle.serve;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.settle.cluster.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** {@code /healthz}, {@code /readyz} and {@code /metrics}. Without a gate for the metrics, it listens on loopback. */
final class Endpoints implements AutoCloseable {
    private static final int THREADS = 16;
    private static final String TEXT = "text/plain; charset=utf-8";

    private final Election election;
    private final Metrics metrics;
    private final Optional<MetricsGate> gate;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    Endpoints(OptionalInt port, Election election, Metrics metrics, Optional<MetricsGate> gate) {
        this.election = election;
        this.metrics = metrics;
        this.gate = gate;
        // The JDK's server would let a client that never finishes its request hold a thread for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        server = listen(port, gate.isPresent());
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    private static HttpServer listen(OptionalInt port, boolean everywhere) {
        int number = port.orElse(Controller.DEFAULT_PORT);
        try {
            return HttpServer.create(
                    everywhere
                            ? new InetSocketAddress(number)
                            : new InetSocketAddress(InetAddress.getLoopbackAddress(), number),
                    0);
        } catch (IOException e) {
            if (port.isPresent() || everywhere) {
                throw new BadInputException(
                        "cannot listen on port " + number + ": " + e.getMessage() + "; choose another with --port", e);
            }
            // On a laptop the usual port is often taken, and nothing depends on it.
            return listen(OptionalInt.of(0), false);
        }
    }

    String address() {
        return (gate.isPresent() ? "" : server.getAddress().getAddress().getHostAddress()) + ":"
                + server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(405, -1);
                return;
            }
            switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> probe(exchange, election.isAlive(), "the leader election has stopped");
                case "/readyz" ->
                    probe(exchange, election.isInTouch(), "cannot take part in the leader election; see the log");
                case MetricsGate.PATH -> metrics(exchange);
                default -> say(exchange, 404, "the paths are /healthz, /readyz and /metrics");
            }
        }
    }

    private static void probe(HttpExchange exchange, boolean passes, String otherwise) throws IOException {
        say(exchange, passes ? 200 : 503, passes ? "ok" : otherwise);
    }

    private void metrics(HttpExchange exchange) throws IOException {
        String authorization =
                Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
        switch (gate.map(guard -> guard.judge(authorization)).orElse(MetricsGate.Verdict.ALLOWED)) {
            case ALLOWED -> send(exchange, 200, Metrics.CONTENT_TYPE, metrics.scrape());
            case UNKNOWN -> {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                say(exchange, 401, "send a bearer token that the API server accepts");
            }
            case FORBIDDEN ->
                say(
                        exchange,
                        403,
                        "this account may not get /metrics; bind it to the ClusterRole settle-metrics-reader");
            case UNDECIDED -> say(exchange, 503, "the API server could not review the token");
        }
    }

    private static void say(HttpExchange exchange, int status, String line) throws IOException {
        send(exchange, status, TEXT, (line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
