package dev.settle.sandbox.sim;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Ref;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import okhttp3.HttpUrl;

/** The kubelet's endpoint for container logs, which the API server calls for {@code kubectl logs}. */
final class LogServer {
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Loop::thread);
    private final Function<Ref, Optional<PodRun>> runs;

    LogServer(SSLContext tls, Function<Ref, Optional<PodRun>> runs) throws IOException {
        this.runs = runs;
        server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters mutual = tls.getDefaultSSLParameters();
                mutual.setNeedClientAuth(true);
                parameters.setSSLParameters(mutual);
            }
        });
        server.createContext("/containerLogs/", this::serve);
        server.setExecutor(threads);
        // From a daemon thread, so that the server's own thread is one too and keeps no JVM alive.
        CompletableFuture.runAsync(server::start, threads).join();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            HttpUrl url = HttpUrl.get("https://kubelet" + exchange.getRequestURI());
            List<String> path = url.pathSegments();
            String container = path.get(3);
            Optional<PodRun> run = runs.apply(Kind.POD.ref(path.get(1), path.get(2)));
            Optional<String> log = run.flatMap(pod -> pod.log(container));
            exchange.sendResponseHeaders(log.isPresent() ? 200 : 400, 0);
            OutputStream out = exchange.getResponseBody();
            if (log.isEmpty()) {
                write(
                        out,
                        "container \"" + container + "\" in pod \"" + path.get(2) + "\" is waiting to start",
                        Long.MAX_VALUE);
                return;
            }
            boolean stamped = "true".equals(url.queryParameter("timestamps"));
            long room = number(url, "limitBytes");
            room -= write(out, lines(log.get(), number(url, "tailLines"), stamped), room);
            int seen = log.get().length();
            while (room > 0 && "true".equals(url.queryParameter("follow"))) {
                String more = run.orElseThrow().awaitLog(container, seen);
                if (more.isEmpty()) {
                    break;
                }
                seen += more.length();
                room -= write(out, lines(more, Long.MAX_VALUE, stamped), room);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String lines(String log, long last, boolean stamped) {
        List<String> lines = log.isEmpty() ? List.of() : List.of(log.split("(?<=\n)"));
        StringBuilder text = new StringBuilder();
        lines.stream()
                .skip(Math.max(0, lines.size() - last))
                .forEach(line ->
                        text.append(stamped ? Simulation.now() + " " : "").append(line));
        return text.toString();
    }

    private static int write(OutputStream out, String text, long room) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int count = (int) Math.min(bytes.length, room);
        out.write(bytes, 0, count);
        out.flush();
        return count;
    }

    private static long number(HttpUrl url, String parameter) {
        String value = url.queryParameter(parameter);
        return value == null ? Long.MAX_VALUE : Long.parseLong(value);
    }

    void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
