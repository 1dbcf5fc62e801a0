package dev.settle.shim.agent;

import static dev.settle.shim.agent.Ask.BINARY;
import static dev.settle.shim.agent.Ask.STATE;
import static dev.settle.shim.agent.ModelNode.CONFIG;
import static dev.settle.shim.agent.ModelNode.RUNC_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.Json;
import dev.settle.host.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallTest extends AgentCase {
    private ModelNode node;

    @BeforeEach
    void makeNode() throws IOException {
        node = node(RUNC_ONLY);
    }

    @Test
    void installsTheBinaryTheRuntimeAndTheState() throws IOException {
        ask.options = Map.of("SystemdCgroup", "true", "BinaryName", "\"/usr/bin/crun\"");

        assertThat(ask.install(node)).isEqualTo("installed runtime spin-v2 (" + BINARY + ") and restarted containerd");

        assertThat(node.read(CONFIG)).isEqualTo(RUNC_ONLY + """

                # settle runtime config for spin-v2
                [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.spin-v2]
                runtime_type = "/opt/rcm/bin/containerd-shim-spin-v2"
                [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.spin-v2.options]
                BinaryName = "/usr/bin/crun"
                SystemdCgroup = true
                """);
        assertThat(node.files()).containsOnlyKeys(CONFIG, BINARY, STATE).containsEntry(BINARY, "one");
        assertThat(node.path(BINARY)).isExecutable();
        assertThat(Json.strings(Json.parse(node.read(STATE)).at("/shims/spin-v2")))
                .containsEntry("sha256", Sha256.of(node.path(BINARY)))
                .containsEntry("path", BINARY);
        assertThat(node.restarts).isOne();
        assertThat(node.timerArmed).isFalse();
    }

    @Test
    void aSecondRunNeitherDownloadsNorRestarts() throws IOException {
        ask.install(node);
        Map<String, String> installed = node.files();

        assertThat(ask.install(node)).endsWith("is in place");

        assertThat(node.files()).isEqualTo(installed);
        assertThat(server.requests()).hasSize(1);
        assertThat(node.restarts).isOne();
    }

    @Test
    void aDamagedBinaryIsReplaced() throws IOException {
        ask.install(node);
        node.write(BINARY, "damaged");

        ask.install(node);

        assertThat(node.read(BINARY)).isEqualTo("one");
    }

    @Test
    void aNewBinaryNeedsNoRestartAndLeavesTheRunningOneIntact() throws IOException {
        ask.install(node);
        try (InputStream running = Files.newInputStream(node.path(BINARY))) {
            assertThat(ask.binary("two").install(node)).contains("no restart was needed");
            assertThat(running).hasContent("one");
        }
        assertThat(node.read(BINARY)).isEqualTo("two");
        assertThat(node.restarts).isOne();
    }

    @Test
    void changedOptionsRestartContainerd() throws IOException {
        ask.options = Map.of("SystemdCgroup", "true", "Gone", "1");
        ask.install(node);
        ask.options = Map.of("SystemdCgroup", "false");

        ask.install(node);

        assertThat(node.read(CONFIG))
                .endsWith(".options]\nSystemdCgroup = false\n")
                .doesNotContain("Gone");
        assertThat(node.restarts).isEqualTo(2);
    }

    @Test
    void aChangedHandlerReplacesTheOldOne() throws IOException {
        ask.install(node);
        ask.handler = "spin";

        ask.install(node);

        assertThat(node.loaded()).containsOnlyKeys("runc", "spin").containsEntry("spin", BINARY);
    }

    @Test
    void aChangedInstallDirMovesTheBinary() throws IOException {
        ask.installDir = "/home/kubernetes/shims";
        ask.install(node);
        ask.installDir = "/opt/rcm/";

        ask.install(node);

        assertThat(node.files()).containsOnlyKeys(CONFIG, BINARY, STATE);
        assertThat(node.loaded()).containsEntry("spin-v2", BINARY);
    }

    @Test
    void aSimilarNameOrACommentIsNotTheRuntime() throws IOException {
        node.write(CONFIG, RUNC_ONLY + "# spin-v2 goes here\n");
        Ask canary = new Ask(server).named("spin-v2-canary").binary("canary");
        canary.install(node);

        ask.install(node);
        assertThat(node.loaded()).containsOnlyKeys("runc", "spin-v2", "spin-v2-canary");

        ask.uninstall(node);
        assertThat(node.loaded()).containsOnlyKeys("runc", "spin-v2-canary");
        assertThat(node.read(BINARY + "-canary")).isEqualTo("canary");
    }

    @Test
    void twentyCyclesLeaveTheNodeAsItWas() throws IOException {
        Files.setPosixFilePermissions(node.path(CONFIG), PosixFilePermissions.fromString("rw-r-----"));
        ask.options = Map.of("A", "1", "B", "[\"x\", \"y\"]");
        for (int i = 0; i < 20; i++) {
            ask.install(node);
            assertThat(ask.uninstall(node)).isEqualTo("removed runtime spin-v2 and restarted containerd");
        }
        assertThat(node.files()).isEqualTo(Map.of(CONFIG, RUNC_ONLY));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(node.path(CONFIG))))
                .isEqualTo("rw-r-----");
    }

    @Test
    void aConfigBehindALinkIsEditedWhereItLies() throws IOException {
        node.write("/data/containerd.toml", RUNC_ONLY);
        Files.delete(node.path(CONFIG));
        Path link = Files.createSymbolicLink(node.path(CONFIG), Path.of("/data/containerd.toml"));

        ask.install(node);

        assertThat(link).isSymbolicLink();
        assertThat(node.read("/data/containerd.toml")).contains(BINARY);
    }

    @Test
    void uninstallingNothingSucceedsEvenWithABrokenOrMissingConfig() throws IOException {
        assertThat(ask.uninstall(node)).startsWith("nothing");
        node.write(CONFIG, "not toml");
        assertThat(ask.uninstall(node)).startsWith("nothing");
        Files.delete(node.path(CONFIG));
        assertThat(ask.uninstall(node)).startsWith("nothing");
        assertThat(node.restarts).isZero();
    }

    @Test
    void uninstallGoesOnIfTheBinaryIsGone() throws IOException {
        ask.install(node);
        Files.delete(node.path(BINARY));

        ask.uninstall(node);

        assertThat(node.files()).isEqualTo(Map.of(CONFIG, RUNC_ONLY));
    }

    @Test
    void theDefaultRuntimeIsNotUninstalled() throws IOException {
        ask.install(node);
        node.write(
                CONFIG,
                node.read(CONFIG)
                        + "[plugins.'io.containerd.grpc.v1.cri'.containerd]\ndefault_runtime_name = 'spin-v2'\n");

        assertThatThrownBy(() -> ask.uninstall(node)).hasMessageContaining("default runtime");
        assertThat(node.files()).containsKey(BINARY);
    }

    @Test
    void aWrongChecksumLeavesTheNodeUntouched() throws IOException {
        ask.sha256 = "0".repeat(64);
        assertRefused("checksum mismatch");
        assertThat(node.root.resolve("opt")).doesNotExist();
        assertThat(node.root.resolve("var")).doesNotExist();
    }

    @Test
    void runcIsRefusedEvenWhereTheConfigDoesNotNameIt() throws IOException {
        node = node("version = 2\n");
        ask.handler = "runc";
        assertRefused("already has a runtime named runc");
    }

    @Test
    void someoneElsesRuntimeIsNeitherReplacedNorRemoved() throws IOException {
        String kata =
                "[plugins.'io.containerd.grpc.v1.cri'.containerd.runtimes.kata]\nruntime_type = '/opt/kata/bin/containerd-shim-kata'\n";
        node.write(CONFIG, RUNC_ONLY + kata);
        ask.named("kata");

        assertRefused("already has a runtime named kata");
        assertThat(ask.uninstall(node)).startsWith("nothing");
    }

    @Test
    void anotherShimsHandlerIsNeitherTakenNorRemoved() throws IOException {
        ask.install(node);
        ask.shim = "second";

        assertRefused("does not belong to this Shim");
        assertThat(ask.uninstall(node)).startsWith("nothing");
    }

    @Test
    void aProgramThatIsAlreadyInTheInstallDirIsNotOverwritten() throws IOException {
        node.write("/usr/bin/containerd-shim-spin-v2", "from a package");
        ask.installDir = "/usr";
        assertRefused("settle did not install it");
    }

    @Test
    void anInstallDirThatCannotBeWrittenChangesNothing() throws IOException {
        node.write("/opt/rcm/bin", "a file");
        assertRefused("nothing was changed");
        assertThat(node.timerArmed).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /etc/containerd/config.toml | password = hunter2                    | is not valid TOML at line 1
            /etc/containerd/config.toml | version = 5                           | has config version 5
            /etc/containerd/config.toml | version = "2"                         | not a whole number
            /etc/containerd/config.toml | imports = ["[*"]                      | neither a path nor a pattern
            /etc/containerd/config.toml | imports = ["gone.toml"]               | gone.toml: no such file
            /etc/containerd/config.toml | plugins = { cri = { containerd = {} } } | nothing was changed
            /opt/rcm/rcm-lock.json      | {                                     | rcm-lock.json is damaged
            /opt/kwasm/kwasm-lock.json  | {"shims":{"a":{"sha256":"abc"}}}      | is not hex
            """)
    void aDamagedFileIsNamed(String path, String content, String message) throws IOException {
        node.write(path, content);
        assertRefused(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ../x | spin | /opt/rcm    | containerd://1.7.1 | true          | not the name of a Shim
            spin | a.b  | /opt/rcm    | containerd://1.7.1 | true          | not a DNS label
            spin | spin | /opt/../etc | containerd://1.7.1 | true          | not an absolute path
            spin | spin | /opt/rcm    | cri-o://1.31.0     | true          | a shim needs containerd
            spin | spin | /opt/rcm    | containerd://1.5.9 | true          | needs containerd 1.6
            spin | spin | /opt/rcm    | containerd://1.7.1 | /usr/bin/crun | not a TOML literal
            """)
    void aBadRequestIsRefused(String shim, String handler, String dir, String containerd, String option, String message)
            throws IOException {
        ask.shim = shim;
        ask.handler = handler;
        ask.installDir = dir;
        ask.containerd = containerd;
        ask.options = Map.of("Option", option);
        assertRefused(message);
    }

    private void assertRefused(String message) throws IOException {
        Map<String, String> before = node.files();
        int restarts = node.restarts;
        assertThatThrownBy(() -> ask.install(node))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
        assertThat(node.files()).isEqualTo(before);
        assertThat(node.restarts).isEqualTo(restarts);
    }
}
