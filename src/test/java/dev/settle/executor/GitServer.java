package dev.settle.executor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.settle.testing.FileServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.transport.PacketLineOut;
import org.eclipse.jgit.transport.RefAdvertiser;
import org.eclipse.jgit.transport.UploadPack;

/** A repository behind git's smart HTTP protocol. */
final class GitServer implements HttpHandler, AutoCloseable {
    final Git git;
    private final Path folder;
    private volatile String authorization;

    GitServer(Path folder) throws GitAPIException {
        this.folder = folder;
        this.git = Git.init()
                .setDirectory(folder.toFile())
                .setInitialBranch("main")
                .call();
    }

    /** Returns the commit's id. */
    String commit(String file, String content) throws IOException, GitAPIException {
        Path path = folder.resolve(file);
        Files.createDirectories(path.getParent());
        Files.writeString(path, content).toFile().setExecutable(file.endsWith(".sh"));
        git.add().addFilepattern(file).call();
        return git.commit().setMessage(file).setSign(false).call().name();
    }

    void require(String header) {
        authorization = header;
    }

    /** Returns the repository's URL. */
    String on(FileServer server) {
        server.handle("/repo.git/info/refs", this);
        server.handle("/repo.git/git-upload-pack", this);
        return server.url("/repo.git");
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
            FileServer.answer(exchange, 401, new byte[0]);
            return;
        }
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        boolean listing = exchange.getRequestMethod().equals("GET");
        try (UploadPack pack = new UploadPack(git.getRepository())) {
            pack.setBiDirectionalPipe(false);
            if (listing) {
                PacketLineOut lines = new PacketLineOut(answer);
                lines.writeString("# service=git-upload-pack\n");
                lines.end();
                pack.sendAdvertisedRefs(new RefAdvertiser.PacketLineOutRefAdvertiser(lines));
            } else {
                InputStream body = exchange.getRequestBody();
                pack.upload(
                        exchange.getRequestHeaders().containsKey("Content-Encoding") ? new GZIPInputStream(body) : body,
                        answer,
                        null);
            }
        }
        exchange.getResponseHeaders()
                .set("Content-Type", "application/x-git-upload-pack-" + (listing ? "advertisement" : "result"));
        FileServer.answer(exchange, 200, answer.toByteArray());
        exchange.close();
    }

    @Override
    public void close() {
        git.close();
    }
}
