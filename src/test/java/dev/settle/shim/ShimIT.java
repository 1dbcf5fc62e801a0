package dev.settle.shim;

import static dev.settle.shim.Shims.NAME;
import static dev.settle.shim.Shims.URL;
import static dev.settle.shim.Shims.file;
import static dev.settle.shim.Shims.shim;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Archives;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.FileServer;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShimIT {
    private static final Ref RUNTIME_CLASS = Kind.RUNTIME_CLASS.ref("", "demo");

    private final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());

    @BeforeEach
    void selectWorkers() {
        List.of("worker-1", "worker-2").forEach(node -> cluster.label(node, Map.of("wasm", "true")));
    }

    @Test
    void installUpgradeAndUninstallChangeTheNodesFiles() throws IOException {
        Path root = cluster.nodeFolder("worker-2");
        Path config = root.resolve("etc/containerd/config.toml");
        String before = Files.readString(config);
        try (FileServer server = new FileServer()) {
            for (String version : List.of("one", "two")) {
                byte[] archive = Archives.of("containerd-shim-" + NAME, version.getBytes(StandardCharsets.UTF_8));
                Cli.Ran ran = cli.run(
                                "shim",
                                "install",
                                NAME,
                                "--url",
                                server.serve("/" + version, archive),
                                "--sha256",
                                Shims.sha256(archive),
                                "-l",
                                "wasm=true")
                        .exits(0);
                assertThat(ran.err()).contains("1 at a time");
                assertThat(ran.out()).contains("2 of 2 nodes provisioned");
                assertThat(root.resolve("opt/rcm/bin/containerd-shim-" + NAME)).hasContent(version);
            }
        }
        assertThat(config).content().contains("runtimes." + NAME);
        assertThat(cli.run("shim", "status", NAME).exits(0).out()).containsPattern("worker-2 +provisioned +yes");
        assertThat(cli.run("shim", "status", "-o", "json")
                        .json()
                        .at("/items/0/state")
                        .asText())
                .isEqualTo("Settled");

        cli.run("shim", "uninstall", NAME).exits(0);

        assertThat(Files.readString(config)).isEqualTo(before);
        assertThat(cluster.api().get(Shims.REF)).isEmpty();
        assertThat(cluster.get(Kind.NODE.ref("", "worker-2")).label(NAME)).isEmpty();
    }

    @Test
    void aFailingNodeIsNamedWithItsCauseAndRunningAgainRetriesOnlyIt() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cluster.script(TestCluster.onNode("worker-2"), Behaviour.fail(1, "the disk is full\u001b[2J"));
        Path manifest = file(shim(URL));

        assertThat(cli.run("apply", "-f", manifest).exits(1).err())
                .contains("worker-2: the disk is full")
                .doesNotContain("\u001b");
        KubeObject failed = cluster.get(Shims.REF);
        StatusRules.check(failed);
        assertThat(failed.condition("Stalled").orElseThrow().message()).contains("worker-2: the disk is full");
        assertThat(failed.status(ShimStatus.class))
                .extracting(ShimStatus::nodes, ShimStatus::nodesReady, ShimStatus::nodesFailed)
                .containsExactly(2, 1, 1);
        assertThat(cluster.api().list(Source.of(Kind.EVENT).where("involvedObject.uid=" + failed.uid())))
                .map(event -> event.text("/type") + " " + event.text("/reason"))
                .containsExactlyInAnyOrder("Normal Installing", "Warning InstallFailed");

        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("apply", "-f", manifest).exits(0);
        assertThat(cluster.jobsCreated())
                .map(Fleet::nodeOf)
                .containsExactlyInAnyOrder("worker-1", "worker-2", "worker-2");
    }

    @Test
    void aRolloutCostsThreeWritesANodeAndRunningItAgainCostsNone() {
        cluster.nodes(0, 20);
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("controller", "install", "--crds-only").exits(0);
        Path manifest = file(shim(URL, "nodeSelector", Map.of()));
        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            proxy.cli(cluster).run("shim", "install", "-f", manifest).exits(0);
            int first = proxy.requests().size();
            assertThat(proxy.requests())
                    .filteredOn(request -> request.isWrite() && request.path().matches(".*/(nodes|jobs)\\b.*"))
                    .hasSize(60);

            proxy.cli(cluster).run("shim", "install", "-f", manifest).exits(0);
            assertThat(proxy.requests().stream().skip(first)).noneMatch(FaultyProxy.Seen::isWrite);
        }
    }

    @Test
    void theRuntimeClassFollowsTheSpecAndSelectsOnlyProvisionedNodes() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run(
                        "apply",
                        "-f",
                        file(shim(
                                URL,
                                "tolerations",
                                List.of(Json.object("key", "gpu", "operator", "Exists", "effect", "")))))
                .exits(0);
        assertThat(Json.strings(cluster.get(RUNTIME_CLASS).at("/scheduling/nodeSelector")))
                .isEqualTo(Map.of("wasm", "true", NAME, "provisioned"));
        assertThat(cluster.get(RUNTIME_CLASS).text("/scheduling/tolerations/0/key"))
                .isEqualTo("gpu");

        cli.run(
                        "apply",
                        "-f",
                        file(shim(
                                URL,
                                "nodeSelector",
                                Map.of(),
                                "runtimeClass",
                                Json.object("name", "demo", "handler", NAME, "requireProvisioned", false))))
                .exits(0);
        assertThat(cluster.get(RUNTIME_CLASS).at("/scheduling")).isEmpty();

        cli.run("apply", "-f", file(shim(URL, "runtimeClass", Json.object("name", "demo", "handler", "second"))))
                .exits(0);
        assertThat(cluster.get(RUNTIME_CLASS).text("/handler")).isEqualTo("second");

        cli.run("apply", "-f", file(shim(URL, "runtimeClass", Json.object("name", "renamed", "handler", "second"))))
                .exits(0);
        assertThat(cluster.api().list(Source.of(Kind.RUNTIME_CLASS)))
                .map(KubeObject::name)
                .containsExactly("renamed");
    }

    @Test
    void someoneElsesRuntimeClassIsNeverChangedOrDeleted() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        KubeObject theirs = cluster.api().create(KubeObject.of(RUNTIME_CLASS, "handler", NAME));
        assertThat(cli.run(
                                "apply",
                                "-f",
                                file(shim(URL, "runtimeClass", Json.object("name", "demo", "handler", "other"))))
                        .exits(1)
                        .err())
                .contains("is not this Shim's");
        assertThat(cluster.jobsCreated()).isEmpty();

        assertThat(cli.run("apply", "-f", file(shim(URL))).exits(0).out()).contains("used as it is");
        cli.run("shim", "uninstall", NAME).exits(0);
        assertThat(cluster.get(RUNTIME_CLASS).resourceVersion()).isEqualTo(theirs.resourceVersion());
    }

    @Test
    void theOlderApiGroupWorksUnderItsOwnNames() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        Path manifest = file(KubeObject.of(
                ShimApi.KWASM.kind().ref("", NAME),
                "spec",
                shim(URL, "ttlSecondsAfterFinished", 77).at("/spec")));
        cli.run("shim", "install", "-f", manifest).exits(0);

        KubeObject job = cluster.get(cluster.jobsCreated().get(0).ref());
        assertThat(job.labels())
                .containsEntry("kwasm.sh/shimName", NAME)
                .containsEntry("kwasm.sh/operation", "install");
        assertThat(job.at("/spec/ttlSecondsAfterFinished").asInt()).isEqualTo(77);
        assertThat(job.text("/spec/template/spec/containers/0/env/0/value")).contains("/opt/kwasm");
        assertThat(cli.run("delete", "-f", manifest).exits(0).out()).contains("Deleted");
    }

    @Test
    void aSpecThatChangesAsItIsTakenOverIsInstalledAndNotAdopted() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("controller", "install", "--crds-only").exits(0);
        cluster.api().create(shim(URL));
        cluster.label("worker-1", Map.of(NAME, "provisioned"));

        cli.run("apply", "-f", file(shim(URL + "?new"))).exits(0);

        assertThat(cluster.jobsCreated()).map(Fleet::nodeOf).containsExactlyInAnyOrder("worker-1", "worker-2");
    }

    @Test
    void fieldsThatAnotherToolWroteDoNotOutliveTheSpecThatWasGiven() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("controller", "install", "--crds-only").exits(0);
        Object platforms =
                Json.object("platforms", List.of(Json.object("os", "linux", "arch", "amd64", "location", URL)));
        cluster.api().create(shim(URL, "fetchStrategy", platforms));

        cli.run(
                        "shim",
                        "install",
                        NAME,
                        "--url",
                        URL + "?new",
                        "--sha256",
                        "0".repeat(64),
                        "-l",
                        "kubernetes.io/hostname=control-plane")
                .exits(0);

        assertThat(cluster.get(cluster.jobsCreated().get(0).ref()).text("/spec/template/spec/containers/0/env/0/value"))
                .contains("?new");
        assertThat(cluster.jobsCreated()).map(Fleet::nodeOf).containsExactly("control-plane");
    }

    @Test
    void applyingATerminatingShimFinishesItsCleanUpFirst() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("apply", "-f", file(shim(URL))).exits(0);
        KubeObject old = cluster.get(Shims.REF);
        cluster.api().delete(old, false);

        assertThat(cli.run("apply", "-f", file(shim(URL))).exits(0).err())
                .contains("first delete the stored one", "worker-1: remove");

        assertThat(cluster.get(Shims.REF).uid()).isNotEqualTo(old.uid());
        assertThat(cluster.jobsCreated())
                .map(job -> job.label("spinkube.dev/operation").orElseThrow())
                .containsExactly("install", "install", "uninstall", "uninstall", "install", "install");
    }
}
