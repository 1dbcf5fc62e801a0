package dev.settle.proxy;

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
import okhttp3.Request;
import okhttp3.Response;

/** Go's rules for {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, which Java does not read itself. */
public final class ProxyVariables {
    private static final String AUTHORIZATION = "Proxy-Authorization";
    private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*");
    private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*)):(\\d+)");

    private ProxyVariables() {}

    /** The proxy that the environment names for a URL. Loopback is always reached directly. */
    public static Optional<String> proxyFor(HttpUrl url, Map<String, String> environment) {
        return evenForLoopback(url, environment).filter(proxy -> !isLoopback(url));
    }

    /** As {@link #proxyFor}, but only {@code NO_PROXY} exempts a URL. */
    public static Optional<String> evenForLoopback(HttpUrl url, Map<String, String> environment) {
        String exceptions = variable(environment, "NO_PROXY").orElse("").toLowerCase(Locale.ROOT);
        return variable(environment, url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY")
                .filter(proxy -> Arrays.stream(exceptions.split(",")).noneMatch(rule -> exempts(rule.strip(), url)));
    }

    /** A variable's value as the URL of an HTTP proxy. The scheme may be left out. */
    public static Optional<HttpUrl> httpUrl(String proxy) {
        return Optional.ofNullable(HttpUrl.parse(proxy.contains("://") ? proxy : "http://" + proxy));
    }

    public static Proxy httpProxy(HttpUrl proxy) {
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port()));
    }

    /** The answer to a proxy's challenge. Empty if its URL names no user, or if it has turned that user down. */
    public static Optional<Request> login(HttpUrl proxy, Response challenge) {
        if (proxy.username().isEmpty() || challenge.request().header(AUTHORIZATION) != null) {
            return Optional.empty();
        }
        String login = Credentials.basic(proxy.username(), proxy.password(), StandardCharsets.UTF_8);
        return Optional.of(
                challenge.request().newBuilder().header(AUTHORIZATION, login).build());
    }

    private static boolean isLoopback(HttpUrl url) {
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
