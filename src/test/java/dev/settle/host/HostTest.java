package dev.settle.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    private final Host pod = new NodeHost(Map.of("PATH", "/usr/bin:/bin"), new PrintWriter(Writer.nullWriter()));

    @TempDir
    Path root;

    @Test
    void linksAreFollowedAsTheHostWouldAndNeverOutOfItsRoot() throws IOException {
        Host node = new NodeHost(Map.of(NodeHost.ROOT_VARIABLE, root.toString()), new PrintWriter(Writer.nullWriter()));
        Files.createDirectories(root.resolve("var/opt"));
        Files.createSymbolicLink(root.resolve("opt"), Path.of("var/opt"));
        Files.createSymbolicLink(root.resolve("var/run"), Path.of("/volatile"));
        Files.createSymbolicLink(root.resolve("up"), Path.of("../../../nowhere"));
        Files.createSymbolicLink(root.resolve("loop"), Path.of("/loop"));

        assertThat(node.path("/opt/new/file")).isEqualTo(root.resolve("var/opt/new/file"));
        assertThat(node.path("/opt/../run/x")).isEqualTo(root.resolve("volatile/x"));
        assertThat(node.path("/up/../etc")).isEqualTo(root.resolve("etc"));
        assertThatThrownBy(() -> node.path("/loop")).hasMessageContaining("too many symbolic links");
        assertThatThrownBy(() -> node.path("etc")).hasMessageContaining("not an absolute path");
    }

    @Test
    void aCommandGivesItsCodeAndBothStreamsAndItsArgumentsStayText() throws IOException {
        Host.Output output = pod.run(List.of("sh", "-c", "echo \"$0\"; echo err >&2; cat; exit 3", "$(id); x"), AMPLE);

        assertThat(output).isEqualTo(new Host.Output(3, "$(id); x\nerr\n"));
    }

    @Test
    void onlyTheEndOfLongOutputIsKept() throws IOException {
        Host.Output output = pod.run(List.of("sh", "-c", "head -c 2000000 /dev/zero; echo end"), AMPLE);

        assertThat(output.text()).hasSize(Programs.OUTPUT_LIMIT).endsWith("end\n");
    }

    @Test
    void aCommandThatOutlastsItsLimitIsKilled() {
        assertThatThrownBy(() -> pod.run(List.of("sleep", "600"), Duration.ZERO))
                .hasMessageContaining("was killed");
    }

    @Test
    void aFolderRecordsCommandsAndDoesNotRunThem() throws IOException {
        FolderHost host = new FolderHost(root, Map.of());
        Path file = root.resolve("touched");

        assertThat(host.run(List.of("touch", file.toString()), AMPLE).succeeded())
                .isTrue();

        assertThat(file).doesNotExist();
        assertThat(host.commands()).containsExactly("touch " + file);
    }

    @Test
    void aReplacedFileKeepsItsModeAndAFailedWriteLeavesNoTrace() throws IOException {
        Path file = root.resolve("new/file");
        AtomicFiles.write(file, "one".getBytes(UTF_8), "rwxr-x---");
        AtomicFiles.write(file, "two".getBytes(UTF_8), AtomicFiles.READABLE);
        AtomicFiles.Writer failing = staged -> {
            Files.writeString(staged, "half");
            throw new IOException("disk full");
        };

        assertThatThrownBy(() -> AtomicFiles.write(file, failing, AtomicFiles.READABLE))
                .hasMessage("disk full");
        AtomicFiles.copy(file, root.resolve("copy"));

        assertThat(root.resolve("new").toFile().list()).containsExactly("file");
        assertThat(root.resolve("copy")).hasContent("two");
        assertThat(Files.getPosixFilePermissions(root.resolve("copy")))
                .isEqualTo(PosixFilePermissions.fromString("rwxr-x---"));
    }

    @Test
    void theLockAdmitsOneAgentAndIsFreeAfterAFailure() throws IOException {
        Host host = new FolderHost(root, Map.of());

        assertThatThrownBy(() -> HostLock.holding(host, () -> HostLock.holding(host, Duration.ZERO, () -> "second")))
                .hasMessageContaining("another settle agent");
        assertThat(HostLock.holding(host, Duration.ZERO, () -> "third")).isEqualTo("third");
    }
}
