package dev.settle.shim.agent;

import static dev.settle.shim.agent.Ask.BINARY;
import static dev.settle.shim.agent.ModelNode.CONFIG;
import static dev.settle.shim.agent.ModelNode.RUNC_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.host.Host;
import dev.settle.host.NodeHost;
import dev.settle.shim.agent.ShimRequest.Operation;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollbackTest extends AgentCase {
    private static final String ROLLED_BACK = "rolled back, and containerd is running again";

    private ModelNode node;

    @BeforeEach
    void makeNode() throws IOException {
        node = node(RUNC_ONLY);
    }

    @Test
    void aConfigThatStopsContainerdIsRolledBackWithItsBinary() throws IOException {
        ask.install(node);
        Map<String, String> before = node.files();
        node.exitsOn = config -> config.contains("Poison");
        ask.binary("two").options = Map.of("Poison", "true");

        assertThatThrownBy(() -> ask.install(node))
                .hasMessageContainingAll("Job for containerd.service failed", "containerd: bad option", ROLLED_BACK)
                .hasMessageNotContaining("hunter2");

        assertThat(node.files()).isEqualTo(before);
        assertThat(node.timerArmed).isFalse();
    }

    @Test
    void aContainerdWithoutItsCriPluginIsNotHealthy() throws IOException {
        node.dropsCriOn = config -> config.contains("spin");
        assertRolledBack("its CRI plugin did not load");
    }

    @Test
    void aContainerdThatNeverAnswersIsNotHealthy() throws IOException {
        node.hangsOn = config -> config.contains("spin");
        assertRolledBack("did not answer within 90 s");
    }

    @Test
    void aContainerdThatReadsAnotherConfigIsNoSuccess() throws IOException {
        node.write("/etc/other.toml", RUNC_ONLY);
        node.configRead = "/etc/other.toml";
        assertRolledBack("did not load the runtime spin-v2");

        ask.configPath = "/etc/other.toml";
        ask.install(node);
        assertThat(node.loaded()).containsKey("spin-v2");
    }

    @Test
    void aFailedUninstallIsRolledBackToo() throws IOException {
        ask.install(node);
        Map<String, String> before = node.files();
        node.exitsOn = config -> !config.contains("spin");

        assertThatThrownBy(() -> ask.uninstall(node)).hasMessageContaining(ROLLED_BACK);
        assertThat(node.files()).isEqualTo(before);
    }

    @Test
    void aRollbackThatDoesNotHelpSaysSo() {
        node.exitsOn = config -> node.restarts > 0;
        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("CONTAINERD IS NOT BACK");
    }

    @Test
    void aRestartThatKillsTheAgentIsNotRepeated() throws IOException {
        node.restartKillsAgent = true;
        for (Operation operation : Operation.values()) {
            node.restarts = 0;
            assertThatThrownBy(() -> ask.run(operation, node)).isInstanceOf(ModelNode.Killed.class);
            assertThat(node.timerArmed).isTrue();

            ask.run(operation, node);

            assertThat(node.restarts).isOne();
            assertThat(node.loaded().containsKey("spin-v2")).isEqualTo(operation == Operation.INSTALL);
            assertThat(node.timerArmed).isFalse();
        }
    }

    @Test
    void aRestartThatOnlyEverKillsTheAgentIsGivenUp() throws IOException {
        node.restartKillsAgent = true;
        node.ignoresRestart = true;
        for (int i = 0; i < 4; i++) {
            assertThatThrownBy(() -> ask.install(node)).isInstanceOf(ModelNode.Killed.class);
        }
        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("never took effect");
        assertThat(node.files()).isEqualTo(Map.of(CONFIG, RUNC_ONLY));
    }

    @Test
    void anotherShimsAgentFinishesAnInterruptedChangeFirst() throws IOException {
        dieAtRestart();

        new Ask(server).named("other").install(node);

        assertThat(node.loaded()).containsOnlyKeys("runc", "spin-v2", "other");
    }

    @Test
    void aRollbackKeepsWhatSomeoneElseHasEditedSince() throws IOException {
        node.dropsCriOn = config -> config.contains("spin");
        dieAtRestart();
        node.write(CONFIG, RUNC_ONLY + "# repaired by hand\n");

        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("except in " + CONFIG);
        assertThat(node.read(CONFIG)).endsWith("by hand\n");
    }

    @Test
    void theTimersScriptUndoesAChangeWhoseAgentDied() throws IOException {
        ask.install(node);
        Map<String, String> before = node.files();
        ask.binary("two").options = Map.of("Poison", "true");
        dieAtRestart();
        assertThat(node.read(BINARY)).isEqualTo("two");

        assertThat(runUndoScript().text()).contains("restart containerd.service");

        assertThat(node.files()).containsAllEntriesOf(before);
        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("undone the change by itself");
        assertThat(node.files()).isEqualTo(before);
    }

    /** With the node's paths moved under the folder, and a systemctl that only prints its arguments. */
    private Host.Output runUndoScript() throws IOException {
        String list = Journal.FOLDER + "/files";
        node.write(list, node.read(list).replace(" /", " " + node.root + "/"));
        Path tools = Files.createDirectory(folder.resolve("tools"));
        Map<String, String> stubs =
                Map.of("systemctl", "echo \"$@\"", "sync", ":", "sha256sum", "openssl dgst -sha256 -r");
        for (Map.Entry<String, String> stub : stubs.entrySet()) {
            Path file = Files.writeString(tools.resolve(stub.getKey()), "#!/bin/sh\n" + stub.getValue() + "\n");
            assertThat(file.toFile().setExecutable(true)).isTrue();
        }
        // The stand-ins come first, except that a real sha256sum is preferred; macOS may have none.
        if (Files.exists(Path.of("/usr/bin/sha256sum"))) {
            Files.delete(tools.resolve("sha256sum"));
        }
        Host shell = new NodeHost(Map.of("PATH", tools + ":/usr/bin:/bin"), new PrintWriter(Writer.nullWriter()));
        return shell.run(
                List.of("/bin/sh", node.path(UndoTimer.SCRIPT).toString(), "containerd.service"),
                Duration.ofMinutes(1));
    }

    @ParameterizedTest
    @CsvSource({"INSTALL,false", "INSTALL,true", "UNINSTALL,false"})
    void aKillAtAnyPointEndsAsACleanRunDoes(Operation operation, boolean poisoned) throws IOException {
        ModelNode clean = prepared(operation, poisoned);
        boolean succeeds = succeeds(operation, clean);
        assertThat(succeeds).isNotEqualTo(poisoned);

        for (int calls = 0; calls < -clean.callsUntilKill - 1; calls++) {
            ModelNode killed = prepared(operation, poisoned);
            killed.callsUntilKill = calls;
            assertThatThrownBy(() -> ask.run(operation, killed)).isInstanceOf(ModelNode.Killed.class);
            ConfigDocument.parse(CONFIG, killed.read(CONFIG));

            assertThat(succeeds(operation, killed))
                    .as("killed at call %d", calls)
                    .isEqualTo(succeeds);

            assertThat(killed.files()).as("killed at call %d", calls).isEqualTo(clean.files());
            assertThat(killed.loaded()).isEqualTo(clean.loaded());
            assertThat(killed.restarts).isLessThanOrEqualTo(poisoned ? 2 * clean.restarts : clean.restarts);
        }
    }

    private ModelNode prepared(Operation operation, boolean poisoned) throws IOException {
        ModelNode fresh = node(RUNC_ONLY);
        if (operation == Operation.UNINSTALL) {
            ask.install(fresh);
        }
        fresh.dropsCriOn = config -> poisoned && config.contains("spin");
        fresh.callsUntilKill = -1;
        return fresh;
    }

    private boolean succeeds(Operation operation, ModelNode on) {
        try {
            ask.run(operation, on);
            return true;
        } catch (IOException e) {
            assertThat(e).hasMessageContaining(ROLLED_BACK);
            return false;
        }
    }

    private void dieAtRestart() {
        node.restartKillsAgent = true;
        assertThatThrownBy(() -> ask.install(node)).isInstanceOf(ModelNode.Killed.class);
        node.restartKillsAgent = false;
    }

    private void assertRolledBack(String cause) throws IOException {
        Map<String, String> before = node.files();
        assertThatThrownBy(() -> ask.install(node)).hasMessageContainingAll(cause, ROLLED_BACK);
        assertThat(node.files()).isEqualTo(before);
        assertThat(node.loaded()).containsOnlyKeys("runc");
    }
}
