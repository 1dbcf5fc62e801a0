package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Manifests;
import dev.settle.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValidateTest {
    /** The example of docs/manifests.md. */
    private static final String WRONG = """
            apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
            kind: Operation
            metadata:
              name: upgrade
            spec:
              executionMode: Controled
              upgrade:
                kubernetesVersion: 1.34
            """;

    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("examples"))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .filter(ValidateTest::isManifest)
                    .sorted()
                    .toList();
        }
    }

    private static boolean isManifest(Path file) {
        return Manifests.read(file).stream()
                .anyMatch(document -> !document.kind().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void everyExampleIsValidAndReadsTheSameFromPowerShell(Path example, @TempDir Path folder) throws IOException {
        String windows = "\uFEFF" + Files.readString(example).replace("\n", "\r\n");
        Path saved = Files.writeString(folder.resolve("saved.yaml"), windows, StandardCharsets.UTF_16LE);

        String objects = Cli.offline()
                .run("validate", "-f", example, "-o", "json")
                .exits(0)
                .out();

        assertThat(Cli.offline()
                        .run("validate", "-f", saved, "-o", "json")
                        .exits(0)
                        .out())
                .isEqualTo(objects);
    }

    @Test
    void printsTheProblemsThatTheManualShows() throws IOException {
        Cli.Ran ran = Cli.offline().reading(WRONG).run("validate", "-f", "-").exits(2);

        assertThat(ran.out()).isEmpty();
        assertThat(ran.err()).hasLineCount(2);
        assertThat(Files.readString(Path.of("docs/manifests.md")))
                .contains(ran.err().replace("stdin", "upgrade.yaml"));
    }

    @Test
    void saysWhatItCouldNotCheckAndShowsNoSecret() {
        Cli cli = Cli.offline()
                .reading("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: hunter2}}");

        Cli.Ran ran = cli.run("validate", "-f", "-").exits(0);

        assertThat(ran.out()).contains("secret/a", "stdin:1", "only its metadata was checked");
        assertThat(ran.err()).contains("none of these objects is of settle's kinds");
        assertThat(cli.run("validate", "-f", "-", "-o", "yaml").exits(0).out()).doesNotContain("hunter2");
    }
}
