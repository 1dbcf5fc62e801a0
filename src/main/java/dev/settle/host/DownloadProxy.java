package dev.settle.host;

import dev.settle.proxy.ProxyVariables;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Chooses the proxy anew for each request of a download, since a redirect may lead anywhere. */
final class DownloadProxy extends ProxySelector {
    private final Map<String, String> environment;

    DownloadProxy(Map<String, String> environment) {
        this.environment = environment;
    }

    OkHttpClient.Builder applyTo(OkHttpClient.Builder client) {
        return client.proxySelector(this).proxyAuthenticator((route, response) -> authenticated(response));
    }

    @Override
    public List<Proxy> select(URI uri) {
        return List.of(proxyFor(uri).map(ProxyVariables::httpProxy).orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
        // There is no other proxy to prefer next time.
    }

    private @Nullable Request authenticated(Response challenge) {
        return proxyFor(challenge.request().url().uri())
                .flatMap(proxy -> ProxyVariables.login(proxy, challenge))
                .orElse(null);
    }

    private Optional<HttpUrl> proxyFor(URI uri) {
        return Optional.ofNullable(HttpUrl.get(uri))
                .flatMap(url -> ProxyVariables.evenForLoopback(url, environment))
                .flatMap(ProxyVariables::httpUrl);
    }
}
