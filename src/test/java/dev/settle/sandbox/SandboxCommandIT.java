package dev.settle.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Source;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxCommandIT {
    private static final String NODES = """
            apiVersion: v1
            kind: Node
            metadata: {name: gpu-1, uid: abc, labels: {pool: gpu}}
            """;

    @TempDir
    Path state;

    private Cli cli;

    @BeforeEach
    void useAStateFolderOfItsOwn() {
        cli = Cli.in(System.getenv()).with("XDG_STATE_HOME", state).with("KUBECONFIG", state.resolve("users-own"));
    }

    @AfterEach
    void leaveNothingRunning() {
        cli.run("sandbox", "down").exits(0);
    }

    @Test
    void aSandboxStaysUpBetweenCommandsAndLeavesNothingBehind() throws IOException {
        assertThat(cli.run("sandbox", "env").exits(4).err()).contains("no sandbox is up");

        cli.reading(NODES).run("sandbox", "up", "--nodes-from", "-").exits(0);

        Path folder = state.resolve("settle/sandbox");
        assertThat(cli.run("sandbox", "env").exits(0).out()).contains("export KUBECONFIG='" + folder + "/kubeconfig'");
        try (Sandbox used = Sandbox.use(List.of(), cli.environment(), line -> {});
                Api api = new Api(Login.connect(Login.Options.of(used.kubeconfig())))) {
            assertThat(api.list(Source.of(Kind.NODE)))
                    .extracting(KubeObject::labels)
                    .containsExactly(Map.of("pool", "gpu"));
        }
        assertThat(cli.run("sandbox", "up").exits(0).err()).contains("already up");
        assertThat(cli.run("sandbox", "up", "--nodes", 5).exits(2).err()).contains("sandbox down");
        List<ProcessHandle> servers = host(folder).descendants().toList();

        cli.run("sandbox", "down").exits(0);

        assertThat(folder).doesNotExist();
        assertThat(state.resolve("users-own")).doesNotExist();
        awaitEnd(servers);
    }

    @Test
    void aKilledSandboxTakesItsServersAlongAndIsNotTakenForALiveOne() throws IOException {
        cli.run("sandbox", "up", "--nodes", 1).exits(0);
        ProcessHandle host = host(state.resolve("settle/sandbox"));
        List<ProcessHandle> servers = host.descendants().toList();

        host.destroyForcibly();

        awaitEnd(servers);
        Path temporary;
        try (Sandbox used = Sandbox.use(List.of(), cli.environment(), line -> {})) {
            temporary = used.folder();
            assertThat(used.kubeconfig()).exists();
            assertThat(temporary.startsWith(state)).isFalse();
        }
        assertThat(temporary).doesNotExist();
    }

    private static ProcessHandle host(Path folder) throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid"))))
                .orElseThrow();
    }

    /** A process that nobody has reaped yet counts as alive, but has no command. */
    private static void awaitEnd(List<ProcessHandle> processes) {
        assertThat(processes).isNotEmpty();
        TestCluster.eventually()
                .until(() -> processes.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
    }
}
