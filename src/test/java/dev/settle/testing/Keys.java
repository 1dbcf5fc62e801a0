package dev.settle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** A new key and a self-signed certificate, valid for two days from a start such as {@code -1d}. */
public record Keys(KeyStore store) {
    private static final String PASSWORD = "password";

    public static Keys generate(Path folder, String name, String algorithm, String start) throws Exception {
        Path file = folder.resolve(name + ".jks");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair",
                        "-alias",
                        "key",
                        "-keyalg",
                        algorithm,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "san=dns:" + name,
                        "-startdate",
                        start,
                        "-validity",
                        "2",
                        "-storetype",
                        "JKS",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD,
                        "-keypass",
                        PASSWORD)
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        return new Keys(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()));
    }

    public KeyManager[] managers() throws Exception {
        KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
        factory.init(store, PASSWORD.toCharArray());
        return factory.getKeyManagers();
    }

    public String certificate() throws Exception {
        return pem("CERTIFICATE", store.getCertificate("key").getEncoded());
    }

    public String pkcs8() throws Exception {
        return pem("PRIVATE KEY", key().getEncoded());
    }

    /** PKCS #1 or SEC 1, as kubeadm and k3s write them: the third field of PKCS #8. */
    public String traditional() throws Exception {
        byte[] der = key().getEncoded();
        int algorithm = content(der, 0) + 3;
        int octets = algorithm + 2 + der[algorithm + 1];
        return pem(key().getAlgorithm() + " PRIVATE KEY", Arrays.copyOfRange(der, content(der, octets), der.length));
    }

    private static int content(byte[] der, int element) {
        return element + 2 + (der[element + 1] < 0 ? der[element + 1] & 0x7f : 0);
    }

    private PrivateKey key() throws Exception {
        return (PrivateKey) store.getKey("key", PASSWORD.toCharArray());
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
    }
}
