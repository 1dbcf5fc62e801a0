package dev.settle.cluster.login;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Certificates and private keys in PEM. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private Pem() {}

    static List<X509Certificate> certificates(byte[] pem) throws GeneralSecurityException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> certificates = new ArrayList<>();
        for (Matcher block = blocks(pem); block.find(); ) {
            if (block.group(1).equals("CERTIFICATE")) {
                certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
            }
        }
        if (certificates.isEmpty()) {
            throw new CertificateException("it holds no PEM certificate");
        }
        return certificates;
    }

    /** The private half of a certificate's key, from PKCS #8, PKCS #1 or SEC 1. */
    static PrivateKey privateKey(byte[] pem, PublicKey half) throws GeneralSecurityException {
        for (Matcher block = blocks(pem); block.find(); ) {
            if (block.group(1).matches("(RSA |EC )?PRIVATE KEY")) {
                byte[] pkcs8 = block.group(1).equals("PRIVATE KEY") ? der(block) : wrap(der(block), half);
                return KeyFactory.getInstance(half.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            }
        }
        throw new InvalidKeySpecException("it holds no unencrypted PEM private key");
    }

    /** The JDK reads only PKCS #8, which is the older form behind the algorithm identifier that the public key has. */
    private static byte[] wrap(byte[] key, PublicKey half) {
        byte[] info = half.getEncoded();
        int start = (info[1] & 0x80) == 0 ? 2 : 2 + (info[1] & 0x7f);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + (info[start + 1] & 0x7f));
        return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, key));
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static Matcher blocks(byte[] pem) {
        return BLOCK.matcher(new String(pem, StandardCharsets.US_ASCII));
    }

    private static byte[] der(Matcher block) throws GeneralSecurityException {
        try {
            return Base64.getMimeDecoder().decode(block.group(2));
        } catch (IllegalArgumentException e) {
            throw new GeneralSecurityException("its PEM block is damaged", e);
        }
    }
}
