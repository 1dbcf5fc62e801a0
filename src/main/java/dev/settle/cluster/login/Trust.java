package dev.settle.cluster.login;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Which server certificates a cluster's entry accepts. */
final class Trust {
    private Trust() {}

    static boolean isBlind(Entry cluster) {
        return cluster.json().path("insecure-skip-tls-verify").asBoolean();
    }

    static X509TrustManager of(Entry cluster) {
        Optional<byte[]> authority = cluster.data("certificate-authority");
        if (isBlind(cluster)) {
            if (authority.isPresent()) {
                throw cluster.refusal("it has both a certificate-authority and insecure-skip-tls-verify; remove one");
            }
            return new Blind();
        }
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(authority.isPresent() ? store(authority.get()) : null);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw cluster.refusal("cannot use its certificate-authority: " + e.getMessage());
        }
    }

    private static KeyStore store(byte[] pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (X509Certificate certificate : Pem.certificates(pem)) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        return store;
    }

    /** What {@code insecure-skip-tls-verify} asks for. */
    private static final class Blind implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
