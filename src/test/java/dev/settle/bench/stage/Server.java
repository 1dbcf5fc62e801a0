package dev.settle.bench.stage;

import dev.settle.cluster.KubeObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** {@code controller serve} on a stage. It lasts no longer than the stage does. */
public final class Server implements AutoCloseable {
    private final Stage stage;
    private final URI metrics;
    private final Program program;

    public Server(Stage stage, String... options) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        this.stage = stage;
        metrics = URI.create("http://127.0.0.1:" + port + "/metrics");
        program = stage.settle(Stream.concat(Stream.of("controller", "serve", "--port=" + port), Stream.of(options))
                .toArray(String[]::new));
    }

    /** From its start until it leads, and has made a pass over so many objects. */
    public Sample startUp(int objects) throws IOException {
        return program.until(() -> {
            String now = scrape();
            return Stage.total(now, "settle_leader", line -> true) == 1
                    && Stage.total(now, "settle_objects", line -> true) >= objects;
        });
    }

    /** From its start until jobs, queues and nodes are stored. */
    public Sample firstSync() throws IOException {
        return program.until(
                () -> Stage.total(scrape(), "settle_objects", line -> line.contains("Sync\",result=\"settled")) == 3);
    }

    /** From the creation of these objects, all of one kind, until each is Ready. */
    public Sample drive(List<KubeObject> objects) throws IOException {
        try (Watcher.Count ready = new Watcher.Count(stage.api(), objects.get(0).kind(), objects.size())) {
            return program.serving(() -> stage.create(objects), ready);
        }
    }

    private String scrape() {
        try (InputStream in = metrics.toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException notListeningYet) {
            return "";
        }
    }

    @Override
    public void close() {
        program.close();
    }
}
