package dev.settle.host;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The variables {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, which Java does not read itself. */
final class Proxies extends ProxySelector {
    private static final String AUTHORIZATION = "Proxy-Authorization";

    private final Map<String, String> environment;

    private Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    static Proxies from(Map<String, String> environment) {
        return new Proxies(environment);
    }

    OkHttpClient.Builder applyTo(OkHttpClient.Builder client) {
        return client.proxySelector(this).proxyAuthenticator((route, response) -> authenticated(response));
    }

    @Override
    public List<Proxy> select(URI uri) {
        return List.of(proxyFor(uri)
                .map(url -> new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.host(), url.port())))
                .orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
        // There is no other proxy to prefer next time.
    }

    private @Nullable Request authenticated(Response challenge) {
        Request request = challenge.request();
        return proxyFor(request.url().uri())
                .filter(proxy -> !proxy.username().isEmpty() && request.header(AUTHORIZATION) == null)
                .map(proxy -> request.newBuilder()
                        .header(AUTHORIZATION, Credentials.basic(proxy.username(), proxy.password()))
                        .build())
                .orElse(null);
    }

    private Optional<HttpUrl> proxyFor(URI uri) {
        String host = String.valueOf(uri.getHost());
        boolean exempt = Arrays.stream(
                        variable("no_proxy").toLowerCase(Locale.ROOT).split(",", -1))
                .map(entry -> entry.strip().replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*") || host.equals(entry) || host.endsWith("." + entry));
        String proxy = exempt ? "" : variable(uri.getScheme() + "_proxy");
        return Optional.ofNullable(HttpUrl.parse(proxy.contains("://") ? proxy : "http://" + proxy));
    }

    private String variable(String name) {
        return environment.getOrDefault(name.toUpperCase(Locale.ROOT), environment.getOrDefault(name, ""));
    }
}
