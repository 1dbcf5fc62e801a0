package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.settle.cluster.Json;
import dev.settle.executor.content.ContentAgent;
import dev.settle.executor.model.Content;
import dev.settle.host.FolderHost;
import dev.settle.testing.FileServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import okhttp3.Credentials;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentAgentTest {
    private static FileServer server;
    private static GitServer repository;
    private static String url;
    private static String first;
    private static String last;

    @TempDir
    Path pod;

    @BeforeAll
    static void serve(@TempDir Path folder) throws Exception {
        server = new FileServer();
        repository = new GitServer(folder);
        url = repository.on(server);
        first = repository.commit("version", "one");
        repository.git.tag().setName("v1").setAnnotated(true).setSigned(false).call();
        repository.commit("version", "two");
        repository.git.branchCreate().setName("release/two").call();
        repository.commit("e2e/run.sh", "true");
        last = repository.commit("version", "three");
    }

    @AfterEach
    void openAgain() {
        repository.require(null);
    }

    @AfterAll
    static void stop() {
        server.close();
        repository.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                            | three
            {branch: release/two}         | two
            {branch: v1}                  | one
            {commit: LAST}                | three
            {commit: FIRST, branch: main} | one
            {commit: SHORT}               | one
            """)
    void checksOutWhatIsNamed(String fields, String version) throws IOException {
        checkOut(
                url,
                fields.replace("LAST", last)
                        .replace("FIRST", first)
                        .replace("SHORT", "'" + first.substring(0, 8) + "'"),
                Map.of());

        assertThat(pod.resolve("data/repo/version")).hasContent(version);
    }

    @Test
    void aPathIsCheckedOutAloneUnlessThereIsAWorkingDirectory() throws IOException {
        checkOut(url, "{path: ./e2e/}", Map.of());
        assertThat(pod.resolve("data/repo/version")).doesNotExist();
        assertThat(mode("data/repo/e2e/run.sh")).isEqualTo("rwxrwxrwx");

        checkOut(url, "{path: e2e/run.sh, workingDir: e2e}", Map.of());
        assertThat(mode("data/repo/version")).isEqualTo("rw-rw-rw-");
        assertThat(mode("data/repo")).isEqualTo("rwxrwxrwx");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {branch: gone}      | no branch or tag gone
            {commit: abcdef12}  | no commit abcdef12
            {path: unit}        | has no unit
            {workingDir: unit}  | has no unit
            """)
    void saysWhatTheRepositoryLacks(String fields, String why) {
        assertThatThrownBy(() -> checkOut(url, fields, Map.of()))
                .hasMessageStartingWith("cannot check out " + url)
                .hasMessageContaining(why);
    }

    @Test
    void logsInAndLeavesNoCredentialsBehind() throws IOException {
        repository.require(Credentials.basic("me", "hunter2"));
        assertThat(checkOut(url, "{}", Map.of(ContentAgent.USERNAME, "me", ContentAgent.TOKEN, "hunter2\n")))
                .contains(last);
        assertThat(checkOut(url.replace("//", "//me:hunter2@"), "{}", Map.of())).doesNotContain("hunter2");
        assertThat(Files.readString(pod.resolve("data/repo/.git/FETCH_HEAD"))).doesNotContain("hunter2");
        assertThatThrownBy(() -> checkOut(url.replace("//", "//me:wrong-one@"), "{}", Map.of()))
                .hasMessageContaining("not authorized")
                .hasMessageNotContaining("wrong-one");

        repository.require("Bearer hunter2");
        assertThat(checkOut(url, "{authType: header}", Map.of(ContentAgent.TOKEN, "hunter2")))
                .contains(last);
    }

    @Test
    void nothingWorksOnTheCheckoutInTheBackground() throws IOException {
        checkOut(url, "{}", Map.of());

        try (Git git = Git.open(pod.resolve("data/repo").toFile())) {
            assertThat(git.getRepository().getConfig().getBoolean("gc", "autoDetach", true))
                    .isFalse();
        }
    }

    @Test
    void aRedirectToAnotherServerIsFollowedOnlyWithoutCredentials() throws IOException {
        try (FileServer old = new FileServer()) {
            old.handle("/repo.git/info/refs", exchange -> {
                exchange.getResponseHeaders().set("Location", url + "/info/refs?service=git-upload-pack");
                FileServer.answer(exchange, 302, new byte[0]);
            });
            String moved = old.url("/repo.git");
            int asked = server.requests().size();

            assertThatThrownBy(() -> checkOut(moved, "{authType: header}", Map.of(ContentAgent.TOKEN, "hunter2")))
                    .hasMessageContaining("is not given the credentials");
            assertThat(server.requests()).hasSize(asked);
            assertThat(checkOut(moved, "{}", Map.of())).contains(last);
        }
    }

    @Test
    void goesThroughTheProxy() throws IOException {
        assertThat(checkOut("http://git.example.test/repo.git", "{}", Map.of("HTTP_PROXY", server.url(""))))
                .contains(last);
    }

    @Test
    void trustsAPrivateCertificateOnlyIfItIsGiven() throws Exception {
        char[] password = "password".toCharArray();
        Path file = pod.resolve("server.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "git",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=git",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        "password")
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer secure = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        secure.createContext("/", repository);
        secure.start();
        try {
            String https = "https://127.0.0.1:" + secure.getAddress().getPort() + "/repo.git";
            String pem = Base64.getMimeEncoder()
                    .encodeToString(store.getCertificate("git").getEncoded());
            Files.writeString(
                    Files.createDirectories(pod.resolve("etc/certs")).resolve("ca.crt"),
                    "-----BEGIN CERTIFICATE-----\n" + pem + "\n-----END CERTIFICATE-----\n");

            assertThatThrownBy(() -> checkOut(https, "{}", Map.of())).hasMessageContaining("SSL");
            assertThat(checkOut(https, "{certificateSecret: ca}", Map.of())).contains(last);
        } finally {
            secure.stop(0);
        }
    }

    @Test
    void downloadsAFileThatAnyUserCanRead() throws IOException {
        String file = server.serve("/test.js", "run()".getBytes(StandardCharsets.UTF_8));

        fetch(new Content(Content.Type.FILE_URI, null, file, null), Map.of());

        assertThat(pod.resolve("data/test-content")).hasContent("run()");
        assertThat(mode("data/test-content")).isEqualTo("rw-rw-rw-");
    }

    private String checkOut(String uri, String fields, Map<String, String> environment) throws IOException {
        return fetch(
                Json.bind(
                        Json.object(
                                "type", "git",
                                "repository", Samples.yaml(fields).put("uri", uri)),
                        Content.class),
                environment);
    }

    private String fetch(Content content, Map<String, String> environment) throws IOException {
        return new ContentAgent().run(ContentAgent.Order.of(content), new FolderHost(pod, environment));
    }

    private String mode(String path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(pod.resolve(path)));
    }
}
