package dev.settle.operation.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.settle.host.Host;
import dev.settle.operation.model.Report;
import dev.settle.testing.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenewalTest {
    private static final String PKI = "/etc/kubernetes/pki/";
    private static final String MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml";
    private static final String API_SERVER = """
            # Tuned by the platform team.
            apiVersion: v1
            kind: Pod
            metadata:
              name: kube-apiserver
            spec:
              containers:
              - command:
                - kube-apiserver
                - --advertise-address=127.0.0.1
                - --secure-port=PORT
                env:
                - {name: MODE, value: "0644"}
              hostNetwork: true
            """;

    @TempDir
    Path folder;

    private ScriptedNode node;

    private static String certificate(String name) throws IOException {
        try (InputStream in = RenewalTest.class.getResourceAsStream(name + ".crt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @BeforeEach
    void setUp() throws IOException {
        node = new ScriptedNode(folder);
        node.write(PKI + "ca.key", "");
        node.write(PKI + "front-proxy-ca.key", "");
        node.write(PKI + "ca.crt", certificate("lasting"));
        node.write(PKI + "apiserver.crt", certificate("lasting"));
        node.write(PKI + "front-proxy-client.crt", certificate("expiring"));
        String embedded =
                Base64.getEncoder().encodeToString(certificate("lasting").getBytes(StandardCharsets.UTF_8));
        node.write("/etc/kubernetes/admin.conf", "users: [{user: {client-certificate-data: " + embedded + "}}]");
        node.write(MANIFEST, API_SERVER);
    }

    private void kubeadmWrites(String file, String certificate) {
        node.program = argv -> {
            node.write(PKI + file, certificate(certificate));
            return new Host.Output(0, "");
        };
    }

    @Test
    void renewsWhatIsNearItsEndAndRestartsItsPodByOneAnnotation() throws IOException {
        kubeadmWrites("front-proxy-client.crt", "lasting");
        Report report = node.send("{kubeadmRenewCertificates: {expiringWithinDays: 400}}");

        assertThat(node.ran).containsExactly("kubeadm certs renew front-proxy-client");
        assertThat(report.restarted()).containsExactly("kube-apiserver");
        assertThat(node.read(MANIFEST))
                .isEqualTo(API_SERVER.replace(
                        "metadata:\n", "metadata:\n  annotations:\n    settle.dev/restarted-for: id\n"));
    }

    @Test
    void theCertificateOfAnExternalEtcdIsLeftAloneAndNamed() throws IOException {
        node.write(PKI + "apiserver-etcd-client.crt", certificate("expiring"));
        assertThatThrownBy(() -> node.send("{kubeadmRenewCertificates: {commands: [apiserver-etcd-client]}}"))
                .hasMessageContaining("signed elsewhere");

        kubeadmWrites("front-proxy-client.crt", "lasting");
        assertThat(node.send("{kubeadmRenewCertificates: {expiringWithinDays: 400}}")
                        .message())
                .endsWith("NOT renewed, being signed elsewhere: apiserver-etcd-client");
    }

    @Test
    void freshCertificatesAreLeftAlone() throws IOException {
        assertThat(node.send("{kubeadmRenewCertificates: {commands: [apiserver, admin.conf], expiringWithinDays: 400}}")
                        .message())
                .isEqualTo("no certificate is due");
        assertThat(node.ran).isEmpty();
        assertThat(node.read(MANIFEST)).isEqualTo(API_SERVER);
    }

    @Test
    void aSuccessOfKubeadmThatChangedNothingIsAFailure() throws IOException {
        assertThatThrownBy(() -> node.send("{kubeadmRenewCertificates: {}}"))
                .hasMessageContaining("kubeadm left apiserver as it was");
        assertThat(node.read(MANIFEST)).isEqualTo(API_SERVER);
    }

    @Test
    void anApiServerThatDoesNotComeBackIsAFailure() throws IOException {
        try (ServerSocket closing = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            node.write(MANIFEST, API_SERVER.replace("PORT", Integer.toString(closing.getLocalPort())));
            Thread hangUp = new Thread(() -> {
                try {
                    while (true) {
                        closing.accept().close();
                    }
                } catch (IOException over) {
                    // The test has closed the socket.
                }
            });
            hangUp.start();
            kubeadmWrites("apiserver.crt", "expiring");
            assertThatThrownBy(() -> node.send("{kubeadmRenewCertificates: {commands: [apiserver]}}"))
                    .hasMessageContaining("did not come back with the renewed certificate");
        }
    }

    @Test
    void theServedCertificateMayComeFromTheSecondAuthorityOfABundle() throws Exception {
        Keys renewed = Keys.generate(folder, "renewed", "EC", "-1d");
        String pem = renewed.certificate();
        node.write(PKI + "ca.crt", certificate("lasting") + pem);
        node.program = argv -> {
            node.write(PKI + "apiserver.crt", pem);
            return new Host.Output(0, "");
        };
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(renewed.managers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.start();
        try {
            node.write(
                    MANIFEST,
                    API_SERVER.replace(
                            "PORT", Integer.toString(server.getAddress().getPort())));
            assertThat(node.send("{kubeadmRenewCertificates: {commands: [apiserver]}}")
                            .message())
                    .contains("the API server presents one that expires at");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void refusesACertificateThatIsNotThereAndAnExternalAuthority() throws IOException {
        assertThatThrownBy(() -> node.send("{kubeadmRenewCertificates: {commands: [etcd-peer]}}"))
                .hasMessageContaining("no certificate etcd-peer");
        Files.delete(node.path(PKI + "ca.key"));
        assertThatThrownBy(() -> node.send("{kubeadmRenewCertificates: {}}"))
                .hasMessageContaining("external authority");
        assertThat(node.ran).isEmpty();
    }

    @Test
    void aRenewalThatFailedBeforeItsRestartIsStillDue() throws IOException {
        String command = "{kubeadmRenewCertificates: {expiringWithinDays: 400}}";
        node.program = argv -> {
            node.write(PKI + "front-proxy-client.crt", certificate("lasting"));
            return new Host.Output(1, "");
        };
        assertThatThrownBy(() -> node.send(command)).hasMessageContaining("exited with code 1");

        node.id = "retry";
        kubeadmWrites("front-proxy-client.crt", "expiring");
        assertThat(node.send(command).restarted()).containsExactly("kube-apiserver");
    }
}
