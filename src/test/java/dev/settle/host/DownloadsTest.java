package dev.settle.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.testing.Archives;
import dev.settle.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadsTest {
    private static final byte[] CONTENT = "content".getBytes(UTF_8);

    private final FileServer server = new FileServer();

    @TempDir
    Path folder;

    @AfterEach
    void stopServer() {
        server.close();
    }

    private Path fetch(String url, String sha256) throws IOException {
        Path target = folder.resolve("file");
        Downloads.fetch(new FolderHost(folder, Map.of()), url, sha256, 1000, target);
        return target;
    }

    @Test
    void followsRedirectsAndSendsTheUrlAsWritten() throws IOException {
        String target = server.serve("/a%2Fb+c", CONTENT);
        String url = server.handle(
                "/v1%2Fshim",
                exchange -> {
                    exchange.getResponseHeaders().set("Location", target + "?sig=a%2Bb%3D");
                    FileServer.answer(exchange, 302, new byte[0]);
                });

        assertThat(fetch(url, Sha256.of(CONTENT).toUpperCase(Locale.ROOT))).hasBinaryContent(CONTENT);
        assertThat(server.requests()).containsExactly("/v1%2Fshim", "/a%2Fb+c?sig=a%2Bb%3D");
    }

    @Test
    void anArchiveMarkedAsEncodedIsNotUnpacked() throws IOException {
        byte[] archive = Archives.of("a", "b");
        String url = server.handle("/a.tgz", exchange -> {
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            FileServer.answer(exchange, 200, archive);
        });

        assertThat(fetch(url, null)).hasBinaryContent(archive);
    }

    @Test
    void aWrongChecksumKeepsTheOldFile() throws IOException {
        Files.writeString(folder.resolve("file"), "old");

        assertThatThrownBy(() -> fetch(server.serve("/a", CONTENT), "0".repeat(64)))
                .hasMessageContainingAll("checksum mismatch", Sha256.of(CONTENT));

        assertThat(folder.toFile().list()).containsExactly("file");
        assertThat(folder.resolve("file")).hasContent("old");
    }

    @Test
    void notFoundFailsAtOnceAndNamesNoSecret() {
        String url = server.url("/gone?token=secret").replace("//", "//user:secret@");

        assertThatThrownBy(() -> fetch(url, null))
                .hasMessage("cannot download " + server.url("/gone") + ": the server answered HTTP 404");
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void aUserAndPasswordInTheUrlAreSent() throws IOException {
        String url = server.handle(
                "/a",
                exchange -> FileServer.answer(
                        exchange,
                        200,
                        exchange.getRequestHeaders().getFirst("Authorization").getBytes(UTF_8)));

        assertThat(fetch(url.replace("//", "//a:b@"), null)).hasContent("Basic YTpi");
    }

    @Test
    void anErrorOrACutOffBodyIsTriedAgain() throws IOException {
        String url = server.handle("/a", exchange -> {
            switch (server.requests().size()) {
                case 1 -> FileServer.answer(exchange, 503, CONTENT);
                case 2 -> {
                    exchange.sendResponseHeaders(200, 100);
                    exchange.getResponseBody().write(new byte[50]);
                    exchange.getResponseBody().close();
                }
                default -> FileServer.answer(exchange, 200, CONTENT);
            }
        });

        assertThat(fetch(url, null)).hasBinaryContent(CONTENT);
    }

    @Test
    void attemptsAreBounded() {
        String url = server.handle("/a", exchange -> FileServer.answer(exchange, 500, CONTENT));

        assertThatThrownBy(() -> fetch(url, null)).hasMessageEndingWith("HTTP 500 (4 attempts)");
        assertThat(server.requests()).hasSize(4);
    }

    @Test
    void theSizeIsBoundedWhetherOrNotItIsAnnounced() {
        String streamed = server.handle("/streamed", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new byte[1001]);
        });

        assertThatThrownBy(() -> fetch(streamed, null)).hasMessageContaining("limit of 1000 bytes");
        assertThatThrownBy(() -> fetch(server.serve("/a", new byte[1001]), null))
                .hasMessageContaining("limit of");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyHttpIsSpoken() {
        assertThatThrownBy(() -> fetch(folder.toUri().toString(), null))
                .hasMessageContaining("not an http or https URL");
    }

    @Test
    void theProxyVariablesAreObeyed() throws IOException {
        try (FileServer proxy = new FileServer()) {
            proxy.serve("/a", "by proxy".getBytes(UTF_8));
            String url = server.serve("/a", CONTENT);
            Host proxied = new FolderHost(folder, Map.of("HTTP_PROXY", proxy.url("")));
            Host exempt = new FolderHost(folder, Map.of("http_proxy", proxy.url(""), "NO_PROXY", ".svc, 127.0.0.1"));

            assertThat(Downloads.text(proxied, url)).isEqualTo("by proxy");
            assertThat(Downloads.text(exempt, url)).isEqualTo("content");
        }
    }

    @Test
    void aProxyGetsItsPasswordInUtf8() throws IOException {
        try (FileServer proxy = new FileServer()) {
            proxy.handle("/a", exchange -> {
                String login = exchange.getRequestHeaders().getFirst("Proxy-Authorization");
                FileServer.answer(
                        exchange,
                        login == null ? 407 : 200,
                        String.valueOf(login).getBytes(UTF_8));
            });
            Host proxied =
                    new FolderHost(folder, Map.of("HTTP_PROXY", proxy.url("").replace("//", "//me:%C5%82@")));

            assertThat(Downloads.text(proxied, server.url("/a"))).isEqualTo("Basic bWU6xYI=");
        }
    }
}
