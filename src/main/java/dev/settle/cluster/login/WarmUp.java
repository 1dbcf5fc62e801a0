package dev.settle.cluster.login;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import javax.crypto.Cipher;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Java takes as long to set up TLS as to read a command line, so another core does it meanwhile. */
public final class WarmUp {
    private WarmUp() {}

    public static void start() {
        Thread thread = new Thread(WarmUp::run, "warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[0], null);
            context.getDefaultSSLParameters();
            KeyPairGenerator curve = KeyPairGenerator.getInstance("EC");
            curve.initialize(new ECGenParameterSpec("secp256r1"));
            curve.generateKeyPair();
            KeyPairGenerator.getInstance("X25519").generateKeyPair();
            Cipher.getInstance("ChaCha20-Poly1305");
        } catch (GeneralSecurityException e) {
            // The connection will say so, if it needs what is missing.
        }
    }
}
