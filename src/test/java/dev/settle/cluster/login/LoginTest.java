package dev.settle.cluster.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Login;
import dev.settle.testing.Keys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Credentials;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest {
    private static final String EXEC_V1 = "client.authentication.k8s.io/v1";
    private static final String PAST = "2020-01-01T00:00:00Z";
    private static Keys serverKeys;
    private static Keys rsa;
    private static Keys ec;
    private static Keys expired;

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private final ObjectNode cluster = Json.object("certificate-authority", "ca.crt", "tls-server-name", "api.test");
    private EchoServer server;
    private Api api;

    @BeforeAll
    static void makeKeys(@TempDir Path keys) throws Exception {
        serverKeys = Keys.generate(keys, "api.test", "EC", "-1d");
        rsa = Keys.generate(keys, "rsa", "RSA", "-1d");
        ec = Keys.generate(keys, "ec", "EC", "-1d");
        expired = Keys.generate(keys, "expired", "EC", "-9d");
    }

    @BeforeEach
    void start() throws Exception {
        server = new EchoServer(serverKeys, List.of(rsa, ec, expired));
        cluster.put("server", "https://127.0.0.1:" + server.port());
        write("ca.crt", "# an older one first\n" + expired.certificate() + serverKeys.certificate());
    }

    @AfterEach
    void stop() {
        api.close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"rsa,true", "rsa,false", "ec,true", "ec,false"})
    void presentsAClientCertificate(String name, boolean traditional) throws Exception {
        Keys keys = name.equals("rsa") ? rsa : ec;
        write("client.crt", keys.certificate());
        String key = traditional ? keys.traditional() : keys.pkcs8();

        logIn(
                "client-certificate",
                "client.crt",
                "client-key-data",
                Base64.getEncoder().encodeToString(key.getBytes(UTF_8)));

        assertThat(who()).isEqualTo("CN=" + name);
    }

    @Test
    void saysThatACertificateHasExpired() throws Exception {
        write("client.pem", expired.certificate() + expired.pkcs8());
        server.turnAway("CN=expired");
        logIn("client-certificate", "client.pem", "client-key", "client.pem");

        assertRefused(401, "client certificate, which expired at");
    }

    @Test
    void readsARotatedTokenFile() throws IOException {
        write("token", "one\n");
        logIn("tokenFile", "token");
        assertThat(who()).isEqualTo("Bearer one");

        write("token", "two\n");
        server.turnAway("Bearer one");
        assertThat(who()).isEqualTo("Bearer two");

        Files.delete(folder.resolve("token"));
        server.turnAway("Bearer two");
        assertRefused(401, "context test does not accept your credentials; log in again");
    }

    @Test
    void checksTheServersNameAndAuthorityUnlessToldNotTo() throws Exception {
        cluster.remove("tls-server-name");
        logIn("token", "a");
        assertRefused(0, "its certificate is not for 127.0.0.1");

        write("ca.crt", ec.certificate());
        logIn("token", "a");
        assertRefused(0, "not signed by the kubeconfig's certificate-authority");

        cluster.put("insecure-skip-tls-verify", true).remove("certificate-authority");
        logIn("token", "a");
        assertThat(who()).isEqualTo("Bearer a");
    }

    @Test
    void givesUpOnAServerThatIsSilentOrGone() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            cluster.put("server", "https://127.0.0.1:" + silent.getLocalPort());
            logIn("token", "a");
            assertRefused(0, "timed out");
        }
        assertRefused(0, "cannot reach " + cluster.path("server").asText() + "/ (context test): Connection refused");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void goesThroughAProxy(boolean fromEnvironment) throws IOException {
        try (Tunnel tunnel = new Tunnel(server.port())) {
            String proxy = "http://me:p%40ss@127.0.0.1:" + tunnel.port();
            cluster.put("server", "https://api.test:6443").put("proxy-url", fromEnvironment ? "" : proxy);
            environment.put("HTTPS_PROXY", fromEnvironment ? proxy : "");
            logIn("token", "a");

            assertThat(who()).isEqualTo("Bearer a");
            assertThat(tunnel.request())
                    .contains(
                            "CONNECT api.test:6443 HTTP/1.1",
                            "Proxy-Authorization: " + Credentials.basic("me", "p@ss"));
        }
    }

    @Test
    void runsANoisyPluginOnceAndTellsItAboutTheCluster() throws IOException {
        plugin(
                "echo 'a plugin may talk on stderr' >&2; echo \"$1 $REGION\" >> calls; echo \"$KUBERNETES_EXEC_INFO\" > info; cat reply");
        reply("token", "one");

        assertThat(List.of(who(), who())).containsOnly("Bearer one");
        assertThat(folder.resolve("calls")).hasContent("two words north");
        JsonNode info = Json.parse(Files.readString(folder.resolve("info")));
        assertThat(info.at("/spec/interactive")).hasToString("false");
        assertThat(info.at("/spec/cluster/server")).isEqualTo(cluster.path("server"));
        assertThat(info.at("/spec/cluster/certificate-authority-data").asText())
                .isBase64()
                .isNotEmpty();
    }

    @Test
    void asksAPluginAgainWhenItsTokenExpiresOrIsTurnedAway() throws IOException {
        plugin("cat reply");
        reply("token", "one", "expirationTimestamp", PAST);
        assertThat(who()).isEqualTo("Bearer one");

        reply("token", "two");
        assertThat(who()).isEqualTo("Bearer two");

        reply("token", "three");
        server.turnAway("Bearer two");
        assertThat(who()).isEqualTo("Bearer three");
    }

    @Test
    void reconnectsWhenAPluginGivesANewCertificate() throws Exception {
        plugin("cat reply");
        reply(
                "clientCertificateData",
                rsa.certificate(),
                "clientKeyData",
                rsa.traditional(),
                "expirationTimestamp",
                PAST);
        assertThat(who()).isEqualTo("CN=rsa");

        reply("clientCertificateData", ec.certificate(), "clientKeyData", ec.traditional());
        assertThat(who()).isEqualTo("CN=ec");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exit 3       | ended with exit code 3; log in again
            echo hunter2 | did not print JSON
            echo {}      | did not print an ExecCredential
            cat reply    | gave neither a token nor a certificate
            yes          | printed more than 1 MiB
            """)
    void saysWhyAPluginFailed(String script, String message) throws IOException {
        plugin(script);
        reply();

        assertRefused(401, "cannot log in to context test: ./plugin " + message);
    }

    @Test
    void doesNotRunAFailedPluginAgainForEachRequest() throws IOException {
        plugin("echo run >> calls; exit 1");

        assertRefused(401, "exit code 1");
        assertRefused(401, "exit code 1");

        assertThat(folder.resolve("calls")).hasContent("run");
    }

    @Test
    void showsTheInstallHintOfAMissingPlugin() throws IOException {
        plugin("");
        Files.delete(folder.resolve("plugin"));

        assertRefused(401, "Install it first.");
    }

    private void plugin(String script) throws IOException {
        Files.setPosixFilePermissions(
                write("plugin", "#!/bin/sh\ncd \"${0%/*}\"\n" + script + "\n"),
                PosixFilePermissions.fromString("rwx------"));
        logIn(
                "exec",
                Json.object(
                        "apiVersion", EXEC_V1,
                        "command", "./plugin",
                        "args", List.of("two words"),
                        "interactiveMode", "Never",
                        "env", List.of(Map.of("name", "REGION", "value", "north")),
                        "provideClusterInfo", true,
                        "installHint", "Install it first."));
    }

    private void reply(Object... status) throws IOException {
        write(
                "reply",
                Json.text(Json.object("apiVersion", EXEC_V1, "kind", "ExecCredential", "status", Json.object(status))));
    }

    private void logIn(Object... user) throws IOException {
        Path file = write(
                "config",
                Json.yaml(Json.object(
                        "current-context", "test",
                        "contexts",
                                List.of(Json.object("name", "test", "context", Map.of("cluster", "c", "user", "u"))),
                        "clusters", List.of(Json.object("name", "c", "cluster", cluster)),
                        "users", List.of(Json.object("name", "u", "user", Json.object(user))))));
        api = new Api(Login.connect(new Login.Options(file, null, null, null, List.of(), environment)));
    }

    private String who() {
        return api.getJson("/who").path("who").asText();
    }

    private void assertRefused(int code, String message) {
        assertThatThrownBy(this::who)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2")
                .isInstanceOfSatisfying(
                        ApiException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
