package dev.settle.cluster.login;

import dev.settle.cluster.BadInputException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Go's rules for {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. */
public final class Proxies {
    private static final String HEADER = "Proxy-Authorization";
    private static final int SOCKS_PORT = 1080;
    private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*");
    private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*)):(\\d+)");

    private Proxies() {}

    /** The proxy that the environment names for a URL. Loopback is always reached directly. */
    public static Optional<String> fromEnvironment(HttpUrl url, Map<String, String> environment) {
        String exceptions = variable(environment, "NO_PROXY").orElse("").toLowerCase(Locale.ROOT);
        return variable(environment, url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY")
                .filter(proxy -> !isLoopback(url))
                .filter(proxy -> Arrays.stream(exceptions.split(",")).noneMatch(rule -> exempts(rule.strip(), url)));
    }

    /** Sends a client's requests through a proxy. */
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
        int port = socks && !rest.matches(".*:\\d+/?") ? SOCKS_PORT : url.port();
        client.proxy(
                socks
                        ? new Proxy(Proxy.Type.SOCKS, new InetSocketAddress(url.host(), port))
                        : new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.host(), port)));
        if (!url.username().isEmpty()) {
            String login = Credentials.basic(url.username(), url.password(), StandardCharsets.UTF_8);
            client.proxyAuthenticator((route, challenge) -> challenge.request().header(HEADER) == null
                    ? challenge.request().newBuilder().header(HEADER, login).build()
                    : null);
        }
    }

    static boolean isLoopback(HttpUrl url) {
        return url.host().equals("localhost")
                || address(url.host()).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    private static boolean exempts(String rule, HttpUrl url) {
        Matcher withPort = WITH_PORT.matcher(rule);
        if (withPort.matches()) {
            String host = withPort.group(withPort.group(1) == null ? 2 : 1);
            return withPort.group(3).equals(String.valueOf(url.port())) && exempts(host, url);
        }
        if (rule.matches("[^/]+/\\d{1,3}")) {
            int slash = rule.indexOf('/');
            return inNetwork(url.host(), rule.substring(0, slash), Integer.parseInt(rule.substring(slash + 1)));
        }
        if (rule.equals("*") || address(url.host()).isPresent()) {
            return rule.equals("*") || address(rule).equals(address(url.host()));
        }
        String domain = rule.startsWith("*.") ? rule.substring(1) : rule;
        return !domain.isEmpty()
                && (url.host().equals(domain) || url.host().endsWith(domain.startsWith(".") ? domain : "." + domain));
    }

    private static boolean inNetwork(String host, String network, int bits) {
        byte[] left = address(host).map(InetAddress::getAddress).orElse(new byte[0]);
        byte[] right = address(network).map(InetAddress::getAddress).orElse(new byte[0]);
        return left.length > 0
                && left.length == right.length
                && new BigInteger(1, left).xor(new BigInteger(1, right)).bitLength() <= left.length * Byte.SIZE - bits;
    }

    /** Present only for a literal address, so that no name is looked up. */
    private static Optional<InetAddress> address(String text) {
        try {
            return ADDRESS.matcher(text).matches() ? Optional.of(InetAddress.getByName(text)) : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Stream.of(name, name.toLowerCase(Locale.ROOT))
                .map(spelling -> environment.getOrDefault(spelling, ""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }
}
