package dev.settle.shim.agent;

import dev.settle.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A download server, a request for the shim {@code spin-v2}, and room for nodes. */
abstract class AgentCase {
    final FileServer server = new FileServer();
    final Ask ask = new Ask(server);

    @TempDir
    Path folder;

    ModelNode node(String config) throws IOException {
        return new ModelNode(Files.createTempDirectory(folder, "node"), config);
    }

    @AfterEach
    void stopServer() {
        server.close();
    }
}
