package dev.settle.operation.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.host.Host;
import dev.settle.host.Sha256;
import dev.settle.operation.model.Report;
import dev.settle.testing.FileServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentTest {
    private static final String EXEC = "{exec: {command: [echo, '$HOME', '; reboot']}}";

    private final FileServer mirror = new FileServer();

    @TempDir
    Path folder;

    private ScriptedNode node;

    @BeforeEach
    void setUp() throws IOException {
        node = new ScriptedNode(folder.resolve("node"));
        List.of("kubeadm", "kubelet", "kubectl").forEach(program -> publish(program, "v1.34.3", "v1.34.3"));
    }

    @AfterEach
    void stopMirror() {
        mirror.close();
    }

    private void publish(String program, String content, String checksummed) {
        String path = "/v1.34.3/bin/linux/arm64/" + program;
        mirror.serve(path, content.getBytes(StandardCharsets.UTF_8));
        String line = Sha256.of(checksummed.getBytes(StandardCharsets.UTF_8)) + "  " + program + "\n";
        mirror.serve(path + ".sha256", line.getBytes(StandardCharsets.UTF_8));
    }

    private String release() {
        return "{kubernetesVersion: v1.34.3, releaseURL: '" + mirror.url("") + "'}";
    }

    private String kubelet() {
        return "{upgradeKubeletAndKubeactl: " + release() + "}";
    }

    private void assertUntouched() throws IOException {
        try (Stream<Path> programs = Files.list(node.path("/usr/bin"))) {
            assertThat(programs)
                    .hasSize(6)
                    .allSatisfy(program -> assertThat(program).hasContent("v1.33.4"));
        }
        assertThat(node.ran).isEmpty();
    }

    @Test
    void aProgramGetsItsArgumentsAsTheyAreAndRunsOnce() throws IOException {
        node.write("/usr/bin/echo", "");
        node.program = argv -> new Host.Output(0, "hello\n");

        assertThat(node.send(EXEC).output()).isEqualTo("hello");
        assertThat(node.send(EXEC).output()).isEqualTo("hello");
        assertThat(node.ran).containsExactly("echo $HOME ; reboot");
    }

    @Test
    void aFailureIsRememberedAndFitsATerminationMessage() throws IOException {
        node.write("/usr/bin/echo", "");
        node.program = argv -> new Host.Output(3, "€€€€\u001b\n".repeat(100_000) + "the end");
        for (int agent = 0; agent < 2; agent++) {
            assertThatThrownBy(() -> node.send(EXEC)).satisfies(error -> {
                Failure failure = Failure.parse(error.getMessage());
                assertThat(failure.exitCode()).isEqualTo(3);
                assertThat(failure.output()).startsWith("€€€€\n").endsWith("the end");
                assertThat(error.getMessage().getBytes(StandardCharsets.UTF_8).length)
                        .isLessThan(4096);
            });
        }
        assertThat(node.ran).hasSize(1);
    }

    @Test
    void aCommandThatARebootCutOffIsNotRepeated() {
        node.rebootsDuringCommands = true;
        for (int agent = 0; agent < 2; agent++) {
            assertThatThrownBy(() -> node.send("{kubeadmUpgradeNode: {}}")).hasMessageContaining("was cut off");
        }
        assertThat(node.ran).containsExactly("kubeadm upgrade node");
    }

    @Test
    void nothingStartsWhileAnEarlierCommandRuns() {
        node.unitLoaded = true;
        assertThatThrownBy(() -> node.send("{kubeadmUpgradeNode: {}}"))
                .hasMessageContaining("an earlier command still runs");
        assertThat(node.ran).isEmpty();
    }

    @Test
    void aKillAtAnyPointOfAKubeletUpgradeRepeatsNothing() throws IOException {
        boolean killed = true;
        for (int point = 1; killed; point++) {
            node = new ScriptedNode(folder.resolve("killed-" + point));
            node.killAfter = point;
            try {
                node.send(kubelet());
                killed = false;
            } catch (ScriptedNode.Killed expected) {
                assertThat(node.send(kubelet()).version()).isEqualTo("v1.34.3");
            }
            assertThat(node.ran).containsExactly("systemctl daemon-reload", "systemctl restart kubelet");
            assertThat(node.read("/usr/bin/kubelet") + node.read("/usr/bin/kubectl"))
                    .isEqualTo("v1.34.3v1.34.3");
            assertThat(node.read(ScriptedNode.BACKUPS + "/kubelet")).isEqualTo("v1.33.4");
        }
    }

    @ParameterizedTest
    @CsvSource({"tampered, v1.34.3, checksum mismatch", "v1.30.0, v1.30.0, 'is kubectl v1.30.0, not v1.34.3'"})
    void oneBadDownloadLeavesEveryProgramAsItWas(String content, String checksummed, String why) throws IOException {
        publish("kubectl", content, checksummed);
        assertThatThrownBy(() -> node.send(kubelet())).hasMessageContaining(why);
        assertUntouched();
    }

    @Test
    void aKubeletThatDoesNotStayUpIsRolledBack() throws IOException {
        node.kubeletStaysUp = content -> content.equals("v1.33.4");
        for (int agent = 0; agent < 2; agent++) {
            assertThatThrownBy(() -> node.send(kubelet())).hasMessageContaining("the old one was put back");
        }
        assertThat(node.read("/usr/bin/kubelet")).isEqualTo("v1.33.4");
        assertThat(node.ran).filteredOn("systemctl restart kubelet"::equals).hasSize(2);
    }

    @Test
    void refusesAKubeletThatIsAheadOfTheApiServerOrADowngradeOrNotInPlace() throws IOException {
        assertThatThrownBy(() -> node.send(kubelet(), false, "v1.33.4"))
                .hasMessageContaining("newer than the API server");
        assertThatThrownBy(() -> node.send(kubelet().replace("v1.34.3", "v1.33.3")))
                .hasMessageContaining("downgrade");
        assertThatThrownBy(() -> node.send("{upgradeKubeletAndKubeactl: {kubernetesVersion: v1.34.3, local: true}}"))
                .hasMessage("/usr/bin/kubelet is kubelet v1.33.4, not v1.34.3");
        assertUntouched();
    }

    @Test
    void aPreflightFindsAReleaseThatTheMirrorLacks() {
        assertThatThrownBy(
                        () -> node.send("{preflight: {releases: [" + release().replace("v1.34.3", "v1.34.30") + "]}}"))
                .hasMessageContaining("v1.34.30/bin/linux/arm64/kubeadm.sha256: the server answered HTTP 404");
    }

    @Test
    void aDryRunLeavesNoTrace() throws IOException {
        for (String command :
                List.of(kubelet(), "{backup: {}}", "{upgradeKubeadm: " + release() + "}", "{kubeadmUpgradeNode: {}}")) {
            node.send(command, true, "v1.33.4");
        }
        assertUntouched();
        assertThat(node.path("/var/lib/settle")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"Apt, kubeadm=1.34.3-*", "Yum, kubeadm-1.34.3-*"})
    void packagesAreInstalledAndThenLookedAt(String manager, String wanted) throws IOException {
        String command = "{upgradeKubeadm: {kubernetesVersion: v1.34.3, packageManager: " + manager + "}}";
        assertThatThrownBy(() -> node.send(command)).hasMessageContaining("is kubeadm v1.33.4, not v1.34.3");
        assertThat(node.ran).anyMatch(line -> line.contains(" install ") && line.endsWith(wanted));

        node.write("/usr/bin/kubeadm", "v1.34.3");
        assertThat(node.send(command).message()).isEqualTo("kubeadm is v1.34.3");
        assertThat(mirror.requests()).isEmpty();
    }

    @Test
    void aBackupIsPrivateAndIncludesAStackedEtcd() throws IOException {
        node.write("/etc/kubernetes/manifests/etcd.yaml", """
                spec: {containers: [{command: [etcd, --data-dir=/data, "--listen-client-urls=https://127.0.0.1:2379,https://10.0.0.1:2379",
                  --trusted-ca-file=/ca.crt, --cert-file=/s.crt, --key-file=/s.key]}]}
                """);
        assertThat(node.send("{backup: {}}").message()).contains("etcd.db");

        assertThat(node.ran.get(1))
                .endsWith("exec etcd-cp1 -- etcdctl --endpoints=https://127.0.0.1:2379 --cacert=/ca.crt"
                        + " --cert=/s.crt --key=/s.key snapshot save /data/settle-snapshot.db");
        assertThat(node.ran.get(2)).isEqualTo("mv /data/settle-snapshot.db " + ScriptedNode.BACKUPS + "/etcd.db");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(node.path(ScriptedNode.BACKUPS))))
                .isEqualTo("rwx------");
    }

    @Test
    void anAgentThatOnlyAttachesBeginsNothing() throws IOException {
        node.attachOnly = true;
        assertThat(node.send(kubelet())).isEqualTo(Report.NOT_BEGUN);
        assertUntouched();
    }

    @Test
    void aLinkToAnotherProgramIsNotWrittenThrough() throws IOException {
        node.write("/usr/bin/snap", "v1.33.4");
        for (String program : List.of("/usr/bin/kubectl", "/usr/bin/kubeadm")) {
            Path link = node.path(program);
            Files.delete(link);
            Files.createSymbolicLink(link, Path.of("snap"));
        }
        assertThatThrownBy(() -> node.send("{upgradeKubeadm: " + release() + "}"))
                .hasMessageContaining("a link to another program");
        node.send(kubelet());
        assertThat(List.of(node.read("/usr/bin/snap"), node.read("/usr/bin/kubelet")))
                .containsExactly("v1.33.4", "v1.34.3");
    }

    @Test
    void aSecondBackupLeavesTheFirst() throws IOException {
        node.program = argv -> {
            node.write(argv.get(2), node.id);
            return new Host.Output(0, "");
        };
        node.send("{backup: {}}");
        node.id = "later";
        node.send("{backup: {}}");
        assertThat(node.read(ScriptedNode.BACKUPS + "/kubernetes.tar.gz")).isEqualTo("id");
        assertThat(node.read(ScriptedNode.BACKUPS + "/later/kubernetes.tar.gz")).isEqualTo("later");
    }
}
