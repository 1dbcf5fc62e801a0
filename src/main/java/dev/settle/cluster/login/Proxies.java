package dev.settle.cluster.login;

import dev.settle.cluster.BadInputException;
import dev.settle.proxy.ProxyVariables;
import java.net.InetSocketAddress;
import java.net.Proxy;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Sends a client's requests through an HTTP or SOCKS proxy. */
public final class Proxies {
    private static final int SOCKS_PORT = 1080;

    private Proxies() {}

    public static void route(OkHttpClient.Builder client, String proxy) {
        String rest = proxy.replaceFirst("^(http|socks5h?)://", "");
        boolean socks = proxy.startsWith("socks5");
        HttpUrl url = rest.contains("://") ? null : HttpUrl.parse("http://" + rest);
        // The messages leave out the URL, which may hold a password.
        if (url == null) {
            throw new BadInputException("the proxy must be an http:// or socks5:// URL");
        }
        if (socks && !url.username().isEmpty()) {
            throw new BadInputException("a SOCKS proxy with a password is not supported");
        }
        int socksPort = rest.matches(".*:\\d+/?") ? url.port() : SOCKS_PORT;
        client.proxy(
                socks
                        ? new Proxy(Proxy.Type.SOCKS, new InetSocketAddress(url.host(), socksPort))
                        : ProxyVariables.httpProxy(url));
        client.proxyAuthenticator(
                (route, challenge) -> ProxyVariables.login(url, challenge).orElse(null));
    }
}
