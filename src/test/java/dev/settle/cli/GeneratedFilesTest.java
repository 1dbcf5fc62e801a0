package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code -Dregenerate} these tests write the files before they compare them. */
class GeneratedFilesTest {
    @Test
    void theCommandReferenceIsCurrent() throws IOException {
        assertCurrent(Path.of("docs/commands.md"), CommandReference.markdown());
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh", "fish"})
    void theCompletionScriptsAreThoseThatSettlePrints(String shell) throws IOException {
        assertCurrent(
                Path.of("completions/settle." + shell),
                Cli.offline().run("completion", shell).exits(0).out());
    }

    private static void assertCurrent(Path file, String expected) throws IOException {
        if (System.getProperty("regenerate") != null) {
            Files.writeString(file, expected);
        }
        assertThat(file)
                .as("to update %s, run: %s", file, CommandReference.REGENERATE)
                .hasContent(expected);
    }
}
