package dev.settle.sandbox;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * A new key and a self-signed certificate for 127.0.0.1, by which the sandbox's parts know each other. The JDK has no
 * public way to make a certificate, so its few DER fields are written here.
 *
 * @param tls presents this certificate, and trusts no other
 */
record Identity(String certificatePem, String keyPem, SSLContext tls, X509TrustManager trust) {
    private static final int SEQUENCE = 0x30;
    private static final byte[] VERSION_3_SERIAL_1 = hex("a003020102 020101");
    private static final byte[] ECDSA_WITH_SHA256 = hex("300a 06082a8648ce3d040302");
    private static final byte[] COMMON_NAME = hex("0603550403");
    private static final byte[] IS_AN_AUTHORITY = hex("300f 0603551d13 0101ff 0405 30030101ff");
    private static final byte[] NAMES_LOOPBACK = hex("300f 0603551d11 0408 3006 87047f000001");
    private static final char[] NO_PASSWORD = {};

    static Identity create() throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair key = generator.generateKeyPair();
            byte[] encoded = selfSigned(key);
            Certificate certificate =
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));

            // JKS, because PKCS12 would spend a noticeable time on encrypting a key that never leaves memory.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("sandbox", key.getPrivate(), NO_PASSWORD, new Certificate[] {certificate});
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, NO_PASSWORD);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            X509TrustManager onlyItself = (X509TrustManager) trust.getTrustManagers()[0];
            return new Identity(
                    pem("CERTIFICATE", encoded),
                    pem("PRIVATE KEY", key.getPrivate().getEncoded()),
                    tls,
                    onlyItself);
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot make a certificate: " + e.getMessage(), e);
        }
    }

    private static byte[] selfSigned(KeyPair key) throws GeneralSecurityException {
        byte[] name = der(SEQUENCE, der(0x31, der(SEQUENCE, COMMON_NAME, der(0x0c, ascii("settle-sandbox")))));
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        byte[] body = der(
                SEQUENCE,
                VERSION_3_SERIAL_1,
                ECDSA_WITH_SHA256,
                name,
                der(SEQUENCE, time(now.minusDays(1)), time(now.plusYears(1))),
                name,
                key.getPublic().getEncoded(),
                der(0xa3, der(SEQUENCE, IS_AN_AUTHORITY, NAMES_LOOPBACK)));
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(key.getPrivate());
        signature.update(body);
        return der(SEQUENCE, body, ECDSA_WITH_SHA256, der(0x03, new byte[1], signature.sign()));
    }

    private static byte[] time(ZonedDateTime time) {
        return der(
                0x17,
                ascii(DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT)
                        .format(time)));
    }

    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (content.size() > 0xff) {
            out.write(0x82);
            out.write(content.size() >> 8);
        } else if (content.size() > 0x7f) {
            out.write(0x81);
        }
        out.write(content.size());
        out.writeBytes(content.toByteArray());
        return out.toByteArray();
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, ascii("\n")).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
