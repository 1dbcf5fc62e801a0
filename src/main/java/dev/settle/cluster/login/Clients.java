package dev.settle.cluster.login;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Login;
import dev.settle.proxy.ProxyVariables;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionSpec;
import okhttp3.Dns;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Builds the HTTP client for a target. It repeats no request and follows no redirect. */
public final class Clients {
    /** For each of the name lookup, the connection and the handshake. */
    static final Duration PATIENCE = Duration.ofSeconds(4);

    private Clients() {}

    public static OkHttpClient of(Target target, Login.Options options) {
        HttpUrl server = target.server();
        Headers.Builder headers = impersonation(target.user().json(), options);
        if (target.cluster().json().path("disable-compression").asBoolean()) {
            headers.add("Accept-Encoding", "identity");
        }
        Headers common = headers.build();
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .connectTimeout(PATIENCE)
                .writeTimeout(Duration.ofMinutes(1))
                .dns(Clients::lookUp)
                .proxy(Proxy.NO_PROXY)
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .addInterceptor(chain -> send(chain, common, target.serverName()));
        target.cluster()
                .text("proxy-url")
                .or(() -> ProxyVariables.proxyFor(server, options.environment()))
                .ifPresent(proxy -> Proxies.route(client, proxy));
        // As in kubectl, credentials never travel without TLS.
        return server.isHttps()
                ? secure(client, target, options)
                : client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)).build();
    }

    private static OkHttpClient secure(OkHttpClient.Builder builder, Target target, Login.Options options) {
        X509TrustManager trust = Trust.of(target.cluster());
        String name = target.serverName();
        TlsSockets sockets = new TlsSockets(trust, name);
        ConnectionSpec tls = new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
                .allEnabledCipherSuites()
                .build();
        OkHttpClient client = builder.sslSocketFactory(sockets, trust)
                .connectionSpecs(List.of(tls))
                .addInterceptor(new Authenticator(target, options.environment(), sockets))
                .build();
        HostnameVerifier standard = client.hostnameVerifier();
        boolean blind = Trust.isBlind(target.cluster());
        return client.newBuilder()
                .hostnameVerifier((host, session) -> blind || standard.verify(name, session))
                .build();
    }

    private static Response send(Interceptor.Chain chain, Headers common, String name) throws IOException {
        Request request = chain.request();
        try {
            return chain.proceed(request.newBuilder()
                    .headers(request.headers().newBuilder().addAll(common).build())
                    .build());
        } catch (ConnectException e) {
            // OkHttp's own message only repeats the address.
            throw e.getCause() instanceof ConnectException cause ? cause : e;
        } catch (SSLPeerUnverifiedException e) {
            throw new IOException(
                    "its certificate is not for " + name
                            + "; set tls-server-name in the kubeconfig to a name that it has",
                    e);
        } catch (SSLHandshakeException e) {
            if (String.valueOf(e.getMessage()).contains("PKIX path building failed")) {
                throw new IOException("its certificate is not signed by the kubeconfig's certificate-authority", e);
            }
            throw e;
        }
    }

    private static Headers.Builder impersonation(JsonNode user, Login.Options options) {
        String as = Optional.ofNullable(options.as()).orElse(user.path("as").asText(""));
        List<String> groups = options.asGroups().isEmpty()
                ? Json.items(user.path("as-groups")).stream()
                        .map(JsonNode::asText)
                        .toList()
                : options.asGroups();
        Headers.Builder headers = new Headers.Builder();
        if (as.isEmpty() && !groups.isEmpty()) {
            throw new BadInputException("--as-group needs --as");
        } else if (!as.isEmpty()) {
            impersonate(headers, "User", as);
            impersonate(headers, "Uid", user.path("as-uid").asText(""));
            groups.forEach(group -> impersonate(headers, "Group", group));
            user.path("as-user-extra").properties().forEach(extra -> {
                String name = URLEncoder.encode(extra.getKey(), StandardCharsets.UTF_8)
                        .replace("+", "%20");
                extra.getValue().forEach(value -> impersonate(headers, "Extra-" + name, value.asText()));
            });
        }
        return headers;
    }

    private static void impersonate(Headers.Builder headers, String what, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException("the name to impersonate holds a control character");
        } else if (!value.isEmpty()) {
            headers.addUnsafeNonAscii("Impersonate-" + what, value);
        }
    }

    /** The system's resolver cannot be given a deadline, and behind a VPN that is down it waits for a long time. */
    private static List<InetAddress> lookUp(String host) throws UnknownHostException {
        FutureTask<List<InetAddress>> lookup = new FutureTask<>(() -> Dns.SYSTEM.lookup(host));
        Thread thread = new Thread(lookup, "dns");
        thread.setDaemon(true);
        thread.start();
        try {
            return lookup.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new UnknownHostException("the name " + host + " was not found");
        } catch (TimeoutException e) {
            throw new UnknownHostException("no name server answered for " + host);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnknownHostException("interrupted while looking up " + host);
        }
    }
}
