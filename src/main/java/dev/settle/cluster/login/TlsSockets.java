package dev.settle.cluster.login;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** TLS over OkHttp's sockets, with a client certificate that can change. */
final class TlsSockets extends SSLSocketFactory {
    private final TrustManager trust;
    private final String serverName;
    private final List<Socket> open = new ArrayList<>();
    private @Nullable ClientCertificate certificate;
    private @Nullable SSLSocketFactory factory;

    TlsSockets(TrustManager trust, String serverName) {
        this.trust = trust;
        this.serverName = serverName;
    }

    /** A connection keeps the identity that it began with, so a new certificate ends all of them. */
    synchronized void present(@Nullable ClientCertificate next) {
        if (!Objects.equals(certificate, next)) {
            certificate = next;
            factory = null;
            open.forEach(TlsSockets::close);
        }
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is unusable either way.
        }
    }

    @Override
    public synchronized Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        // For the handshake only: OkHttp sets its own timeout afterwards.
        plain.setSoTimeout((int) Clients.PATIENCE.toMillis());
        plain.setTcpNoDelay(true);
        SSLSocket socket = (SSLSocket) factory().createSocket(plain, serverName, port, autoClose);
        // AES-GCM is slow without the JVM's optimising compiler, and Go servers respect this preference.
        String[] suites = socket.getEnabledCipherSuites();
        Arrays.sort(suites, Comparator.comparing(suite -> !suite.contains("CHACHA20")));
        socket.setEnabledCipherSuites(suites);
        open.removeIf(Socket::isClosed);
        open.add(plain);
        return socket;
    }

    private SSLSocketFactory factory() throws SSLException {
        if (factory == null) {
            try {
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(
                        certificate == null ? new KeyManager[0] : new KeyManager[] {certificate},
                        new TrustManager[] {trust},
                        null);
                factory = context.getSocketFactory();
            } catch (GeneralSecurityException e) {
                throw new SSLException(e);
            }
        }
        return factory;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw onlyLayered();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
        throw onlyLayered();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw onlyLayered();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
        throw onlyLayered();
    }

    @Override
    public String[] getDefaultCipherSuites() {
        throw onlyLayered();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        throw onlyLayered();
    }

    private static UnsupportedOperationException onlyLayered() {
        return new UnsupportedOperationException("this factory only wraps connected sockets");
    }
}
