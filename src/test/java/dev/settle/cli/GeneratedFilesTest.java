package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedFilesTest {
    /** With {@code -Dregenerate} it writes the file first. */
    @Test
    void theCommandReferenceIsCurrent() throws IOException {
        Path file = Path.of("docs/commands.md");
        if (System.getProperty("regenerate") != null) {
            Files.writeString(file, CommandReference.markdown());
        }
        assertThat(file)
                .as("to update %s, run: %s", file, CommandReference.REGENERATE)
                .hasContent(CommandReference.markdown());
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh", "fish"})
    void theBuildPutsTheCompletionScriptsInTheProgram(String shell) {
        assertThat(Path.of("completions/settle." + shell))
                .hasContent(Cli.offline().run("completion", shell).exits(0).out());
    }
}
