package dev.settle.cluster.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Connection;
import dev.settle.cluster.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here sends a request. */
class KubeConfigTest {
    private static final String STAGING = """
            current-context: staging
            contexts: [{name: staging, context: {cluster: shared, namespace: team}}]
            clusters: [{name: shared, cluster: {server: "http://first.test/prefix"}}]
            """;
    private static final String PRODUCTION = """
            current-context: production
            contexts: [{name: production, context: {cluster: shared}}]
            clusters: [{name: shared, cluster: {server: "http://second.test"}}]
            """;

    @TempDir
    Path home;

    @Test
    void mergesAListWithTheFirstWinning() throws IOException {
        String list = home.resolve("absent") + "::" + write("a", STAGING) + ":" + write("empty", "") + ":"
                + write("b", PRODUCTION);

        Connection current = Login.connect(options(null, null, Map.of("KUBECONFIG", list)));
        Connection chosen = Login.connect(options("production", null, Map.of("KUBECONFIG", list)));

        assertThat(List.of(current.context(), current.namespace())).containsExactly("staging", "team");
        assertThat(List.of(chosen.context(), chosen.namespace())).containsExactly("production", "default");
        assertThat(chosen.server()).hasToString("http://first.test/prefix");
    }

    @Test
    void prefersFlagsToTheVariableAndThatToTheHome() throws IOException {
        write(".kube/config", STAGING);
        Map<String, String> both = Map.of(
                "HOME", home.toString(), "KUBECONFIG", write("b", PRODUCTION).toString());

        assertThat(Login.connect(options(null, "other", Map.of("HOME", home.toString())))
                        .namespace())
                .isEqualTo("other");
        assertThat(Login.connect(options(null, null, both)).context()).isEqualTo("production");
        assertThat(Login.contexts(new Login.Options(home.resolve(".kube/config"), null, null, null, List.of(), both)))
                .containsExactly("staging");
    }

    @Test
    void pointsToTheSandboxWhenThereIsNoKubeconfig() {
        assertThatThrownBy(() -> Login.connect(options(null, null, Map.of("HOME", home.toString()))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(".kube/config", "--sandbox");
    }

    @Test
    void suggestsTheNearestContext() throws IOException {
        Map<String, String> environment =
                Map.of("KUBECONFIG", write("a", STAGING).toString());

        assertThatThrownBy(() -> Login.connect(options("stagin", null, environment)))
                .hasMessageEndingWith("did you mean \"staging\"?");
    }

    @Test
    void usesThePodsAccountOnlyWithoutAKubeconfig() throws IOException {
        write("token", "secret");
        write("namespace", "jobs\n");
        Map<String, String> pod = Map.of("KUBERNETES_SERVICE_HOST", "2001:db8::1", "KUBERNETES_SERVICE_PORT", "6443");

        Target target = KubeConfig.load(options(null, null, pod)).target(home);

        assertThat(target.server()).hasToString("https://[2001:db8::1]:6443/");
        assertThat(target.namespace()).isEqualTo("jobs");
        assertThat(StoredCredential.read(target.user()).authorization()).isEqualTo("Bearer secret");
        assertThatThrownBy(
                        () -> KubeConfig.load(options("production", null, pod)).target(home))
                .hasMessageContaining("no context \"production\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            server: ""                                           | token: a                  | cluster "c": it has no server
            server: "ftp://a.test"                               | token: a                  | is not an http or https URL
            server: a.test, certificate-authority: ca.crt        | token: a                  | ca.crt: no such file
            server: a.test, certificate-authority-data: "!"      | token: a                  | is not base64
            server: a.test, certificate-authority-data: aGk=     | token: a                  | holds no PEM certificate
            server: a.test, certificate-authority-data: aGk=, insecure-skip-tls-verify: true | token: a | remove one
            server: a.test, insecure-skip-tls-verify: true       | client-certificate-data: aGk= | no client-key
            server: a.test, insecure-skip-tls-verify: true       | token: "hunter2\\nmore"   | its token holds a line break
            server: a.test, insecure-skip-tls-verify: true       | exec: {command: a}        | exec.apiVersion must be
            server: a.test, insecure-skip-tls-verify: true       | auth-provider: {name: gcp} | exec plugin
            server: a.test                                       | token: hunter2: x         | config:4: not valid YAML
            """)
    void saysWhatIsWrong(String cluster, String user, String message) throws IOException {
        Path file = write("config", """
                current-context: x
                contexts: [{name: x, context: {cluster: c, user: u}}]
                clusters: [{name: c, cluster: {%s}}]
                users: [{name: u, user: {%s}}]
                """.formatted(cluster, user));

        assertThatThrownBy(() -> Login.connect(Login.Options.of(file)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    private static Login.Options options(String context, String namespace, Map<String, String> environment) {
        return new Login.Options(null, context, namespace, null, List.of(), environment);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), text);
    }
}
