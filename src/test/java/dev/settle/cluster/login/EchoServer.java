package dev.settle.cluster.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.settle.cluster.Json;
import dev.settle.testing.Keys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;

/** An HTTPS server on loopback that answers with who asked. It has no ChaCha20, like a server built for FIPS. */
final class EchoServer implements AutoCloseable {
    private final Set<String> turnedAway = ConcurrentHashMap.newKeySet();
    private final HttpsServer server =
            HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);

    EchoServer(Keys own, List<Keys> clients) throws Exception {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        for (Keys client : clients) {
            trusted.setCertificateEntry(
                    "client" + trusted.size(), client.store().getCertificate("key"));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.managers(), trust.getTrustManagers(), null);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = tls.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                parameters.setCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** Answers 401 from now on to a header such as {@code Bearer x}, or to a subject such as {@code CN=x}. */
    void turnAway(String who) {
        turnedAway.add(who);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String who;
        try {
            who = ((HttpsExchange) exchange).getSSLSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException e) {
            who = exchange.getRequestHeaders()
                    .getOrDefault("Authorization", List.of("nobody"))
                    .get(0);
        }
        byte[] body = Json.text(Json.object("who", who)).getBytes(UTF_8);
        exchange.sendResponseHeaders(turnedAway.contains(who) ? 401 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
