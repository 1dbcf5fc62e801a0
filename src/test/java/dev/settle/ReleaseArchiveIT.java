package dev.settle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Manifests;
import dev.settle.host.Host.Output;
import dev.settle.host.Sha256;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, the launcher and install.sh, as a user meets them. */
@EnabledIfSystemProperty(named = "settle.archive", matches = ".+", disabledReason = "needs the archive of mvn package")
class ReleaseArchiveIT {
    private final String archive = System.getProperty("settle.archive");
    private final String installer = Path.of("install.sh").toAbsolutePath().toString();

    @TempDir
    Path home;

    @Test
    void theArchiveRunsThroughALinkAsKrewInstallsIt() throws IOException {
        String url = "https://releases.example.test/settle.tar.gz";
        String printed = succeed(
                Path.of("src/dist/krew-manifest.sh").toAbsolutePath().toString(), archive, url, "https://example.test");
        JsonNode platform = Manifests.parse(printed, "manifest").get(0).json().at("/spec/platforms/0");
        succeed("tar", "-xzf", archive);
        Path store = home.resolve(platform.at("/files/0/from").asText()).getParent();
        Path plugin = Files.createSymbolicLink(
                home.resolve("kubectl-settle"),
                home.relativize(store.resolve(platform.path("bin").asText())));

        assertThat(platform.path("sha256").asText()).isEqualTo(Sha256.of(Path.of(archive)));
        assertThat(succeed(plugin.toString(), "--help")).contains("kubectl settle");
        assertThat(succeed(store.resolve("bin/kubectl_complete-settle").toString(), "sandb"))
                .contains("sandbox");
    }

    @Test
    void anInstallReplacesAnOlderOneMovesAndLeavesNothingBehind() throws IOException {
        Path stale = Files.createDirectories(home.resolve(".local/lib/settle")).resolve("older-library.jar");
        Files.createFile(stale);

        assertThat(succeed(installer, "--from", archive)).doesNotContain("warning");

        assertThat(stale).doesNotExist();
        Path moved = Files.move(home.resolve(".local"), home.resolve("moved to here"));
        Map<String, String> noJava = Map.of("JAVA_HOME", home.resolve("none").toString());
        Output version = run(noJava, moved.resolve("bin/settle").toString(), "--version");
        assertThat(version.text()).matches("settle \\d\\S*\n");

        succeed(moved.resolve("lib/settle/install.sh").toString(), "--uninstall");
        try (Stream<Path> left = Files.walk(moved)) {
            assertThat(left).allMatch(Files::isDirectory);
        }
    }

    @Test
    void aBadSourceOrAnotherProgramOfThatNameStopsTheInstall() throws IOException {
        Path prefix = home.resolve(".local");
        Output badSource = run(Map.of(), installer, "--from", home.toString());
        assertThat(badSource.exitCode()).isEqualTo(2);
        assertThat(badSource.text()).contains("is not a checkout of settle or a release archive");
        assertThat(PathUtils.countDirectory(prefix).getFileCounter().get()).isZero();

        Path other = Files.writeString(prefix.resolve("bin/settle"), "something else");
        assertThat(run(Map.of(), installer, "--from", archive).text()).contains("is another program");
        assertThat(other).hasContent("something else");
    }

    private String succeed(String... command) throws IOException {
        Output output = run(Map.of(), command);
        assertThat(output.exitCode()).as(output.text()).isZero();
        return output.text();
    }

    private Output run(Map<String, String> environment, String... command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.equals("KUBECONFIG") || name.equals("JAVA_TOOL_OPTIONS"));
        builder.environment().put("HOME", home.toString());
        builder.environment().putAll(environment);
        Process process = builder.start();
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Output(process.onExit().join().exitValue(), text);
    }
}
