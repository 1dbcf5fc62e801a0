package dev.settle.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.testing.Cli;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** A {@code controller serve} in this process. */
record Served(Cli.Running process) {
    private static final OkHttpClient HTTP = new OkHttpClient();

    record Answer(int status, String body) {}

    static Served start(Cli cli, String... flags) {
        List<String> words = new ArrayList<>(List.of("controller", "serve", "--port=0"));
        words.addAll(List.of(flags));
        Cli.Running process = cli.with("SETTLE_LEASE_SECONDS", 3).start(words.toArray());
        process.awaitSaying("\"serving\"");
        return new Served(process);
    }

    Served awaitSaying(String text) {
        process.awaitSaying(text);
        return this;
    }

    Served leading() {
        return awaitSaying("\"msg\":\"leading\"");
    }

    List<JsonNode> log() {
        String text = process.err().toString();
        return text.substring(0, text.lastIndexOf('\n'))
                .lines()
                .map(Json::parse)
                .toList();
    }

    String identity() {
        return log().get(0).path("identity").asText();
    }

    String address() {
        return log().get(0).path("listen").asText();
    }

    Answer get(String path) throws IOException {
        return get(path, "");
    }

    Answer get(String path, String token) throws IOException {
        Request.Builder request =
                new Request.Builder().url("http://127.0.0.1:" + address().replaceFirst(".*:", "") + path);
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        try (Response response = HTTP.newCall(request.build()).execute()) {
            return new Answer(response.code(), response.body().string());
        }
    }
}
