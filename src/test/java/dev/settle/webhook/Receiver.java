package dev.settle.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.settle.cluster.Json;
import dev.settle.testing.FileServer;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A webhook's receiver on loopback. */
public final class Receiver implements AutoCloseable {
    private final FileServer server = new FileServer();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final String url = server.handle("/hook", this::receive);
    private volatile Answer answer = new Answer(200, Map.of(), "");

    private record Answer(int status, Map<String, String> headers, String body) {}

    public record Request(String target, Headers headers, String body, int status) {
        public String id() {
            return headers.getFirst("webhook-id");
        }

        public JsonNode json() {
            return Json.parse(body);
        }

        public String type() {
            return json().path("type").asText();
        }

        /** As the Standard Webhooks library judges it. */
        public boolean isSignedWith(String key) {
            try {
                new Webhook(key)
                        .verify(
                                body,
                                headers.entrySet().stream()
                                        .collect(Collectors.toMap(
                                                header -> header.getKey().toLowerCase(Locale.ROOT),
                                                Map.Entry::getValue)));
                return true;
            } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
                return false;
            }
        }
    }

    private void receive(HttpExchange exchange) throws IOException {
        Answer now = answer;
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        requests.add(
                new Request(exchange.getRequestURI().toString(), exchange.getRequestHeaders(), body, now.status()));
        if (now.status() != 0) {
            now.headers().forEach(exchange.getResponseHeaders()::set);
            FileServer.answer(exchange, now.status(), now.body().getBytes(StandardCharsets.UTF_8));
        }
    }

    public String url() {
        return url;
    }

    /** @param status 0 hangs up without an answer */
    public void answer(int status) {
        answer(status, Map.of(), "");
    }

    public void answer(int status, Map<String, String> headers, String body) {
        answer = new Answer(status, headers, body);
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public List<Request> accepted() {
        return requests.stream().filter(request -> request.status() == 200).toList();
    }

    public List<Request> awaitAccepted(int count) {
        return TestCluster.eventually().until(this::accepted, accepted -> accepted.size() >= count);
    }

    @Override
    public void close() {
        server.close();
    }
}
