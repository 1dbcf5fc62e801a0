package dev.settle.shim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.Archives;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.RealCluster;
import dev.settle.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The shim is the node's own runc shim under another name, so real pods run under it. */
class ShimE2E {
    private static final String NAME = "e2e-v2";
    private static final String CONFIG = "/etc/containerd/config.toml";

    private final RealCluster cluster = RealCluster.connect();
    private final Cli cli = Cli.in(cluster.environment());
    private final FileServer server = new FileServer(cluster.host());
    private final String worker = cluster.workers().get(0);
    private final byte[] original = cluster.bytesFrom(worker, "cat", CONFIG);
    private final byte[] archive = Archives.of(
            "containerd-shim-" + NAME, cluster.bytesFrom(worker, "cat", "/usr/bin/containerd-shim-runc-v2"));

    @BeforeEach
    void selectWorkers() {
        cluster.workers().forEach(node -> cluster.label(node, "e2e-shim", "true"));
    }

    @AfterEach
    void cleanUp() {
        try (cluster;
                server) {
            cli.run("shim", "uninstall", NAME, "--ignore-not-found", "--timeout", "4m")
                    .exits(0);
            cluster.workers().forEach(node -> cluster.label(node, "e2e-shim", null));
            assertThat(cluster.bytesFrom(worker, "cat", CONFIG)).isEqualTo(original);
        }
    }

    @Test
    void aPodRunsUnderTheShimAndHoldsUpItsUninstall() {
        install(Shims.sha256(archive)).exits(0);

        KubeObject pod = cluster.api()
                .create(KubeObject.of(
                        Kind.POD.ref(cluster.newNamespace(), "app"),
                        "spec",
                        Json.object(
                                "runtimeClassName", NAME,
                                "terminationGracePeriodSeconds", 1,
                                "containers", List.of(Map.of(
                                        "name", "app",
                                        "image", "busybox:1.37",
                                        "command", List.of("sleep", "3600"))))));
        TestCluster.eventually()
                .until(() -> cluster.api().get(pod.ref()).orElseThrow().is("Ready"));
        String node = cluster.api().get(pod.ref()).orElseThrow().text("/spec/nodeName");
        assertThat(cluster.on(node, "pgrep", "-af", "shim-" + NAME)).contains("/opt/rcm/bin/containerd-shim-" + NAME);
        cluster.workers()
                .forEach(each -> assertThat(cluster.on(each, "cat", CONFIG)).contains("runtimes." + NAME));

        assertThat(cli.run("shim", "uninstall", NAME).exits(3).err()).contains(pod.namespace() + "/app");
        cluster.api().delete(pod, false);
        TestCluster.eventually().until(() -> cluster.api().get(pod.ref()).isEmpty());
    }

    @Test
    void aWrongChecksumLeavesTheHostUntouched() {
        String containerd = containerdPid();

        assertThat(install("0".repeat(64)).exits(1).err())
                .contains(worker + ": ", Shims.sha256(archive), "1 not started");

        assertThat(cluster.bytesFrom(worker, "cat", CONFIG)).isEqualTo(original);
        assertThat(cluster.tryOn(worker, "test", "-e", "/opt/rcm/bin/containerd-shim-" + NAME)
                        .succeeded())
                .isFalse();
        assertThat(containerdPid()).isEqualTo(containerd);
    }

    @Test
    void aConfigThatStopsContainerdIsRolledBack() {
        // Valid TOML that the parser of containerd 1.x cannot read: a bare date with a line after it.
        Cli.Ran ran = install(Shims.sha256(archive), "--option", "B=1979-05-27", "--option", "C=1")
                .exits(1);

        assertThat(ran.err()).contains(worker + ": ", "rolled back");
        assertThat(cluster.bytesFrom(worker, "cat", CONFIG)).isEqualTo(original);
        assertThat(cluster.on(worker, "systemctl", "is-active", "containerd").strip())
                .isEqualTo("active");
        TestCluster.eventually()
                .until(() -> cluster.api()
                        .get(Kind.NODE.ref("", worker))
                        .orElseThrow()
                        .is("Ready"));
    }

    private Cli.Ran install(String sha256, String... more) {
        List<Object> line = new ArrayList<>(List.of(
                "shim",
                "install",
                NAME,
                "--url",
                server.serve("/shim.tar.gz", archive),
                "--sha256",
                sha256,
                "-l",
                "e2e-shim=true",
                "--timeout",
                "6m"));
        line.addAll(List.of(more));
        return cli.run(line.toArray());
    }

    private String containerdPid() {
        return cluster.on(worker, "systemctl", "show", "-p", "MainPID", "containerd");
    }
}
