package dev.settle.webhook.http;

import dev.settle.cluster.login.Proxies;
import dev.settle.proxy.ProxyVariables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Credentials;
import okhttp3.Dns;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Makes one attempt at a request, bounded in time and in how much of the answer it reads. */
public final class Sender {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    private static final int TEXT_BYTES = 1024;
    private static final String RETRY_AFTER = "Retry-After";
    private static final String RECEIVERS_RETRY_AFTER = "Settle-Retry-After";

    private static final OkHttpClient CLIENT = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .followRedirects(false)
            .connectTimeout(Duration.ofSeconds(10))
            .readTimeout(TIMEOUT)
            .writeTimeout(TIMEOUT)
            .callTimeout(TIMEOUT)
            .addNetworkInterceptor(Sender::withoutImmediateRetry)
            .build();

    /** The addresses that the guard saw are the ones that are called, whatever a second look-up would say. */
    private record Pinned(String host, List<InetAddress> addresses) implements Dns {
        @Override
        public List<InetAddress> lookup(String name) throws UnknownHostException {
            if (name.equals(host) && addresses.isEmpty()) {
                throw new UnknownHostException();
            }
            return name.equals(host) ? addresses : Dns.SYSTEM.lookup(name);
        }
    }

    private Sender() {}

    public static Reply send(Post post, AddressGuard guard) {
        Optional<String> flaw = post.flaw();
        if (flaw.isPresent()) {
            return Reply.of(Reply.Verdict.REJECTED, flaw.get());
        }
        HttpUrl url = HttpUrl.get(post.url());
        List<InetAddress> addresses = resolve(url.host());
        Optional<String> refusal = addresses.stream()
                .flatMap(address -> guard.refusal(address).stream())
                .findFirst();
        if (refusal.isPresent()) {
            return Reply.of(Reply.Verdict.TRY_AGAIN, refusal.get());
        }
        OkHttpClient.Builder client = CLIENT.newBuilder().dns(new Pinned(url.host(), addresses));
        ProxyVariables.proxyFor(url, System.getenv()).ifPresent(proxy -> Proxies.route(client, proxy));
        try (Response response = client.build().newCall(request(url, post)).execute()) {
            return Reply.of(
                    response.code(), retryAfter(response.headers()), response.isSuccessful() ? "" : text(response));
        } catch (IOException e) {
            return Reply.of(Reply.Verdict.TRY_AGAIN, describe(e));
        }
    }

    /** None for a name that is not known here; a proxy may still know it. */
    private static List<InetAddress> resolve(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static Request request(HttpUrl url, Post post) {
        Headers.Builder headers = new Headers.Builder().add("User-Agent", "settle");
        if (!url.username().isEmpty() || !url.password().isEmpty()) {
            headers.add("Authorization", Credentials.basic(url.username(), url.password(), StandardCharsets.UTF_8));
        }
        post.headers().forEach((name, value) -> headers.removeAll(name).addUnsafeNonAscii(name, value));
        RequestBody body = RequestBody.create(post.body().getBytes(StandardCharsets.UTF_8), null);
        return new Request.Builder()
                .url(url)
                .headers(headers.build())
                .post(body)
                .build();
    }

    /** OkHttp would repeat a 408 or 503 at once unless told to wait, and throws on a wait that fits no int. */
    private static Response withoutImmediateRetry(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        Headers headers = response.headers()
                .newBuilder()
                .removeAll(RECEIVERS_RETRY_AFTER)
                .addUnsafeNonAscii(RECEIVERS_RETRY_AFTER, String.valueOf(response.header(RETRY_AFTER)))
                .set(RETRY_AFTER, "1")
                .build();
        return response.newBuilder().headers(headers).build();
    }

    /** A date is measured on the receiver's own clock, if it shows one. */
    private static Duration retryAfter(Headers headers) {
        String seconds = String.valueOf(headers.get(RECEIVERS_RETRY_AFTER));
        Instant date = headers.getInstant(RECEIVERS_RETRY_AFTER);
        Duration wait = Duration.ZERO;
        if (seconds.matches("\\d+")) {
            wait = seconds.length() > 9 ? LONGEST_WAIT : Duration.ofSeconds(Long.parseLong(seconds));
        } else if (date != null) {
            wait = Duration.between(
                    Optional.ofNullable(headers.getInstant("Date")).orElseGet(Instant::now), date);
        }
        return wait.isNegative() ? Duration.ZERO : wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait;
    }

    private static String text(Response response) {
        try {
            return response.peekBody(TEXT_BYTES).string();
        } catch (IOException e) {
            return "";
        }
    }

    /** The exception's own message names the host, which may have come from a Secret. */
    private static String describe(IOException failure) {
        if (failure instanceof UnknownHostException) {
            return "the host name is not known";
        } else if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
            return "cannot connect";
        } else if (failure instanceof InterruptedIOException) {
            return "no answer in time";
        } else if (failure instanceof SSLPeerUnverifiedException) {
            return "the TLS certificate is for another name";
        } else if (failure instanceof SSLException) {
            return failure.getCause() instanceof CertificateException
                    ? "the TLS certificate is not trusted"
                    : "TLS failed";
        }
        return "the connection broke, or a proxy refused it";
    }
}
