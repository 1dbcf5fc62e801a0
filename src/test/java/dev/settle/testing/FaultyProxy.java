package dev.settle.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.settle.cluster.Connection;
import dev.settle.cluster.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Stands between one process and the real API server. It records the requests, and injects one kind of fault. */
public final class FaultyProxy implements AutoCloseable {
    static {
        // Without this, each reply waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Connection upstream;
    private final OkHttpClient http;
    private final Fault fault;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
    private final Set<Call> calls = ConcurrentHashMap.newKeySet();
    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Set<String> failedOnce = ConcurrentHashMap.newKeySet();
    private final AtomicInteger injected = new AtomicInteger();
    private final CompletableFuture<Void> crashed = new CompletableFuture<>();
    private final Set<String> crashPoints;

    /** @param path with the query */
    public record Seen(String method, String path, String body) {
        public boolean isWrite() {
            return !method.equals("GET");
        }

        public boolean isLease() {
            return path.contains("/leases");
        }

        /** A write that outlives the process and that the work depends on. */
        boolean isProgress() {
            return isWrite()
                    && !isLease()
                    && !path.contains("/events")
                    && !path.contains("/selfsubject")
                    && !path.contains("dryRun");
        }

        /** The same for every try of one write. */
        String identity() {
            return method
                    + path
                    + body.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|(resourceVersion\"(,\"value\")?:\")\\d+", "");
        }
    }

    public FaultyProxy(Connection upstream, Fault fault) {
        this(upstream, fault, ConcurrentHashMap.newKeySet());
    }

    /** @param crashPoints the writes that earlier processes died after, so that this one gets further */
    FaultyProxy(Connection upstream, Fault fault, Set<String> crashPoints) {
        this.upstream = upstream;
        this.http = upstream.http().newBuilder().readTimeout(Duration.ZERO).build();
        this.fault = fault;
        this.crashPoints = crashPoints;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    /** Runs commands through this proxy. */
    public Cli cli(TestCluster cluster) {
        Object config = Json.object(
                "current-context", "proxied",
                "clusters",
                        List.of(Json.object(
                                "name", "proxied",
                                "cluster", Map.of(
                                        "server", "http://127.0.0.1:"
                                                + server.getAddress().getPort()))),
                "contexts",
                        List.of(Json.object(
                                "name", "proxied",
                                "context", Map.of("cluster", "proxied", "namespace", cluster.namespace()))));
        try {
            Path file = Files.writeString(Files.createTempFile("kubeconfig", ".json"), Json.text(config));
            file.toFile().deleteOnExit();
            return Cli.in(cluster.environment()).with("KUBECONFIG", file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Seen> requests() {
        return List.copyOf(seen);
    }

    int injected() {
        return injected.get();
    }

    CompletableFuture<Void> crashed() {
        return crashed;
    }

    /** From now on nothing gets through, as if the process had been killed. */
    public void cut() {
        crashed.complete(null);
        calls.forEach(Call::cancel);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            Seen request = new Seen(
                    exchange.getRequestMethod(), exchange.getRequestURI().toString(), body);
            seen.add(request);
            if (fault == Fault.CRASH && request.isProgress()) {
                writeAndDie(exchange, request);
            } else if (!crashed.isDone() && !refuse(exchange, request)) {
                forward(exchange, request, fault == Fault.LOST_REPLY && isFirstTry(request));
            }
        }
    }

    private synchronized void writeAndDie(HttpExchange exchange, Seen request) throws IOException {
        if (!crashed.isDone()) {
            boolean fatal = crashPoints.add(request.identity());
            forward(exchange, request, fatal);
            if (fatal) {
                cut();
            }
        }
    }

    private boolean isFirstTry(Seen request) {
        return request.isWrite() && !request.path().contains("/selfsubject") && failedOnce.add(request.identity());
    }

    private boolean refuse(HttpExchange exchange, Seen request) throws IOException {
        int code = switch (fault) {
            case CONFLICT -> request.body().contains("resourceVersion") ? 409 : 0;
            case THROTTLED -> 429;
            case SERVER_ERROR -> 500;
            default -> 0;
        };
        if (code == 0 || !isFirstTry(request)) {
            return false;
        }
        injected.incrementAndGet();
        reply(exchange, code, "application/json", Json.text(status(code)).getBytes(StandardCharsets.UTF_8));
        return true;
    }

    private static JsonNode status(int code) {
        return Json.object("kind", "Status", "apiVersion", "v1", "code", code, "message", "injected " + code);
    }

    private void forward(HttpExchange exchange, Seen request, boolean loseReply) throws IOException {
        RequestBody content = request.isWrite()
                ? RequestBody.create(
                        request.body().getBytes(StandardCharsets.UTF_8),
                        MediaType.get(exchange.getRequestHeaders().getFirst("Content-Type")))
                : null;
        Call call = http.newCall(new Request.Builder()
                .url(upstream.server().resolve(request.path()))
                .header("Accept", exchange.getRequestHeaders().getFirst("Accept"))
                .method(request.method(), content)
                .build());
        calls.add(call);
        try (Response response = call.execute()) {
            if (loseReply) {
                injected.incrementAndGet();
                // Half a reply: a client may send a request again by itself if it gets none at all.
                exchange.sendResponseHeaders(200, 100);
                exchange.getResponseBody().write('{');
            } else if (response.isSuccessful() && request.path().contains("watch=true")) {
                exchange.sendResponseHeaders(200, 0);
                relay(new BufferedReader(response.body().charStream()), exchange.getResponseBody(), request);
            } else {
                reply(
                        exchange,
                        response.code(),
                        response.header("Content-Type", "text/plain"),
                        response.body().bytes());
            }
        } finally {
            calls.remove(call);
        }
    }

    private static void reply(HttpExchange exchange, int code, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(code, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    private void relay(BufferedReader events, OutputStream out, Seen request) throws IOException {
        out.flush();
        Map<String, String> merging = new LinkedHashMap<>();
        long lag = 30L
                + 40L
                        * Math.floorMod(
                                request.path()
                                        .replaceAll("\\?.*", "")
                                        .replaceAll(".*/", "")
                                        .hashCode(),
                                5);
        int count = 0;
        for (String event = events.readLine(); event != null; event = events.readLine()) {
            String line = event;
            if (fault == Fault.EXPIRED_WATCH && ++count == 2) {
                injected.incrementAndGet();
                send(out, List.of(Json.text(Json.object("type", "ERROR", "object", status(410)))));
                return;
            } else if (fault == Fault.STALE_CACHE) {
                injected.incrementAndGet();
                var unused = later.schedule(() -> send(out, List.of(line)), lag, TimeUnit.MILLISECONDS);
            } else if (fault == Fault.MERGED_EVENTS) {
                injected.incrementAndGet();
                later.execute(() -> merge(merging, line));
                var unused = later.schedule(() -> flush(merging, out), 100, TimeUnit.MILLISECONDS);
            } else {
                send(out, List.of(line));
            }
        }
    }

    private static void merge(Map<String, String> merging, String event) {
        String uid = Json.parse(event).at("/object/metadata/uid").asText();
        merging.remove(uid);
        merging.put(uid, event);
    }

    private static void flush(Map<String, String> merging, OutputStream out) {
        List<String> events = new ArrayList<>(merging.values());
        merging.clear();
        send(out, events);
    }

    private static void send(OutputStream out, List<String> events) {
        try {
            for (String event : events) {
                out.write((event + "\n").getBytes(StandardCharsets.UTF_8));
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cut();
        server.stop(0);
        later.shutdownNow();
        threads.shutdownNow();
    }
}
