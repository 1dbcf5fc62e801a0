package dev.settle.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** HTTP to the API server, with every failure turned into an {@link ApiException}. */
final class Transport {
    static final String METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

    private static final String WHOLE = "application/json, */*";
    private static final long ERROR_BYTES = 64 * 1024;
    private static final Duration SKEW_WORTH_CORRECTING = Duration.ofSeconds(3);

    /** A server that has just come back refuses everyone until it has loaded its roles. */
    private static final Duration WARM_UP = Duration.ofSeconds(10);

    private final Connection connection;
    private final OkHttpClient requests;
    private final OkHttpClient streams;
    private final OkHttpClient watches;
    private final AtomicBoolean connecting = new AtomicBoolean();
    private final CompletableFuture<Optional<IOException>> connected = new CompletableFuture<>();
    private final LongAccumulator quickestMillis = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private volatile @Nullable Duration skew;
    private volatile Instant lastUnanswered = Instant.EPOCH;

    interface Reader<T> {
        T read(InputStream in) throws IOException;
    }

    Transport(Connection connection) {
        this.connection = connection;
        // Pings find a connection that died silently, which a quiet log would never notice.
        this.requests = connection
                .http()
                .newBuilder()
                .pingInterval(Duration.ofSeconds(15))
                .readTimeout(Duration.ofSeconds(65))
                .followRedirects(false)
                .build();
        this.streams = requests.newBuilder().readTimeout(Duration.ofMinutes(9)).build();
        // On a connection that it shares with a burst of writes, a watch falls behind and the server drops it.
        this.watches =
                requests.newBuilder().protocols(List.of(Protocol.HTTP_1_1)).build();
    }

    Duration distance() {
        long millis = quickestMillis.get();
        return millis == Long.MAX_VALUE ? Duration.ZERO : Duration.ofMillis(Math.max(0, millis));
    }

    Instant now() {
        Duration known = skew;
        return known == null ? Instant.now() : Instant.now().plus(known);
    }

    JsonNode send(String method, HttpUrl.Builder url, String type, @Nullable JsonNode body) {
        return send(method, url, type, body, WHOLE);
    }

    /** @param accept the form of the reply */
    JsonNode send(String method, HttpUrl.Builder url, String type, @Nullable JsonNode body, String accept) {
        RequestBody content = body == null ? null : RequestBody.create(Json.bytes(body), MediaType.get(type));
        return read(
                requests.newCall(request(url)
                        .header("Accept", accept)
                        .method(method, content)
                        .build()),
                in -> {
                    try (JsonParser parser = Json.parser(in)) {
                        if (parser.nextToken() == null) {
                            throw new IOException("the reply was empty");
                        }
                        return Fields.ALL.read(parser);
                    }
                });
    }

    <T> T read(HttpUrl.Builder url, Reader<T> reader) {
        return read(requests.newCall(request(url).build()), reader);
    }

    <T> T read(Call call, Reader<T> reader) {
        try (InputStream in = open(call)) {
            return reader.read(in);
        } catch (IOException e) {
            throw unanswered(call, e);
        }
    }

    /** A call that may stay quiet for minutes. */
    Call stream(HttpUrl.Builder url) {
        return streams.newCall(request(url).build());
    }

    /** The server ends it before the time that a request may stay silent, so a dead connection is noticed. */
    Call watch(HttpUrl.Builder url) {
        return watches.newCall(
                request(url.addQueryParameter("timeoutSeconds", "55")).build());
    }

    InputStream open(Call call) {
        try {
            Response response = execute(call);
            if (response.isSuccessful()) {
                measureSkew(response);
                quickestMillis.accumulate(response.receivedResponseAtMillis() - response.sentRequestAtMillis());
                return response.body().byteStream();
            }
            try (response) {
                throw refused(response);
            }
        } catch (IOException e) {
            throw unanswered(call, e);
        }
    }

    /** The first request goes alone: requests that start together would each make a connection, and keep one. */
    private Response execute(Call call) throws IOException {
        if (!connecting.compareAndSet(false, true)) {
            boolean waits = !connected.isDone();
            Optional<IOException> failure = connected.join();
            if (waits && failure.isPresent()) {
                throw failure.get();
            }
            return call.execute();
        }
        try {
            return call.execute();
        } catch (IOException e) {
            connected.complete(call.isCanceled() ? Optional.empty() : Optional.of(e));
            throw e;
        } finally {
            connected.complete(Optional.empty());
        }
    }

    private static Request.Builder request(HttpUrl.Builder url) {
        return new Request.Builder().url(url.build()).header("Accept", WHOLE).header("User-Agent", "settle");
    }

    private void measureSkew(Response response) {
        if (skew == null) {
            Date date = response.headers().getDate("Date");
            Duration measured = date == null
                    ? Duration.ZERO
                    : Duration.between(Instant.ofEpochMilli(response.receivedResponseAtMillis()), date.toInstant());
            skew = measured.abs().compareTo(SKEW_WORTH_CORRECTING) > 0 ? measured : Duration.ZERO;
        }
    }

    private ApiException refused(Response response) throws IOException {
        String message = response.peekBody(ERROR_BYTES).string().strip();
        if (response.header("Content-Type", "").startsWith("application/json")) {
            message = messageIn(message);
        }
        if (response.code() == 401) {
            message = "context " + connection.context() + " does not accept your credentials; log in again";
        }
        String wait = response.header("Retry-After", "");
        Duration retryAfter = wait.matches("\\d{1,4}") ? Duration.ofSeconds(Long.parseLong(wait)) : Duration.ZERO;
        // etcd's refusal arrives as 500, but no later try can succeed.
        boolean tooLarge = message.contains("request is too large") || message.contains("larger than max");
        boolean warmingUp =
                response.code() == 403 && lastUnanswered.plus(WARM_UP).isAfter(Instant.now());
        return new ApiException(
                warmingUp ? 503 : tooLarge ? 413 : response.code(),
                message.isEmpty() ? "HTTP " + response.code() : message,
                retryAfter,
                null);
    }

    private static String messageIn(String body) {
        try {
            return messageOf(Json.parse(body));
        } catch (IllegalArgumentException cutShort) {
            return body;
        }
    }

    /** A Status's message, with the causes that it leaves out, such as the budget that refused an eviction. */
    static String messageOf(JsonNode status) {
        StringBuilder message = new StringBuilder(status.path("message").asText());
        for (JsonNode cause : status.at("/details/causes")) {
            String text = cause.path("message").asText();
            if (message.indexOf(text) < 0) {
                message.append(' ').append(text);
            }
        }
        return message.toString();
    }

    private ApiException unanswered(Call call, IOException cause) {
        if (!call.isCanceled()) {
            lastUnanswered = Instant.now();
        }
        String why = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        return new ApiException(
                0,
                "cannot reach " + connection.server() + " (context " + connection.context() + "): " + why,
                Duration.ZERO,
                cause);
    }

    void close() {
        requests.dispatcher().cancelAll();
        requests.connectionPool().evictAll();
    }
}
