package dev.settle.cluster.login;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Optional;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Which server certificates are accepted. */
public final class Trust {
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
            return authority.isPresent() ? only(Pem.certificates(authority.get())) : trusting(null);
        } catch (GeneralSecurityException | IOException e) {
            throw cluster.refusal("cannot use its certificate-authority: " + e.getMessage());
        }
    }

    /** Accepts what one of these authorities has signed, and nothing else. */
    public static X509TrustManager only(Collection<? extends Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        return trusting(store);
    }

    /** @param store null for the Java runtime's own */
    private static X509TrustManager trusting(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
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
