package dev.settle.serve;

import static dev.settle.testing.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.testing.Archives;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.RealCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ControllerE2E {
    private static final String NAME = "served";
    private static final Ref SHIM = Shims.KIND.ref("", NAME);
    private static final Ref LEADER = Kind.LEASE.ref("settle-system", "settle-leader");

    private final RealCluster real = RealCluster.connect();
    private final Api api = real.api();
    private final Cli cli = Cli.in(real.environment());
    private final FileServer server = new FileServer(real.host());
    private final List<String> workers = real.workers();
    private final CompletableFuture<Void> download = new CompletableFuture<>();

    @AfterEach
    void cleanUp() {
        try (real;
                server) {
            download.complete(null);
            cli.run("controller", "uninstall", "--force");
            if (api.get(SHIM).isPresent()) {
                cli.run("shim", "uninstall", NAME, "--timeout", "3m");
            }
            real.controlPlanes().forEach(node -> real.label(node, Shims.WANTED, null));
            workers.forEach(node -> real.label(node, Shims.WANTED, null));
        }
    }

    @Test
    void theInstalledControllerRollsOutAShimThroughTheLossOfItsLeader() {
        byte[] archive = Archives.of(
                "containerd-shim-" + NAME, real.bytesFrom(workers.get(0), "cat", "/usr/bin/containerd-shim-runc-v2"));
        String url = server.handle("/shim.tar.gz", exchange -> {
            if (server.requests().size() == 2) {
                download.join();
            }
            FileServer.answer(exchange, 200, archive);
        });
        workers.forEach(node -> real.label(node, Shims.WANTED, "true"));
        cli.run("controller", "install", "--image", real.image()).exits(0);

        api.create(Shims.of(NAME, url));
        eventually().until(() -> server.requests().size() == 2);
        String leader = api.get(LEADER).orElseThrow().text("/spec/holderIdentity");
        api.list(Source.of(Kind.POD).in(LEADER.namespace())).stream()
                .filter(pod -> leader.contains("@" + pod.name() + "_"))
                .forEach(pod -> api.delete(pod, false));
        eventually()
                .until(() -> api.get(LEADER)
                        .filter(lease -> !lease.text("/spec/holderIdentity").equals(leader))
                        .isPresent());
        download.complete(null);
        awaitShim(shim -> shim.filter(found -> found.is("Ready")).isPresent());
        assertThat(server.requests()).hasSameSizeAs(workers);

        String late = real.controlPlanes().get(0);
        real.label(late, Shims.WANTED, "true");
        awaitShim(shim -> shim.orElseThrow().at("/status/nodesReady").asInt() == workers.size() + 1);
        assertThat(real.on(late, "cat", "/etc/containerd/config.toml")).contains("runtimes." + NAME);

        api.delete(api.get(SHIM).orElseThrow(), false);
        awaitShim(Optional::isEmpty);
        assertThat(real.on(late, "cat", "/etc/containerd/config.toml")).doesNotContain(NAME);

        cli.run("controller", "uninstall").exits(0);
        assertThat(api.get(LEADER)).isEmpty();
    }

    private void awaitShim(Predicate<Optional<KubeObject>> test) {
        eventually()
                .atMost(Duration.ofMinutes(4))
                .pollInterval(Duration.ofMillis(250))
                .until(() -> api.get(SHIM), test);
    }
}
