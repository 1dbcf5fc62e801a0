package dev.settle.cli.completion;

import dev.settle.cli.Exit;
import dev.settle.cli.SettleCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = {
            "Print the completion script for a shell.",
            "kubectl's own completion needs none: it finds kubectl_complete-settle on the PATH."
        },
        footer = {"%nExamples:", "  eval \"$(${COMMAND-FULL-NAME} bash)\"", "  ${COMMAND-FULL-NAME} fish | source"})
public final class CompletionCommand extends SettleCommand {
    private enum Shell {
        BASH,
        ZSH,
        FISH
    }

    @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish.")
    private Shell shell = Shell.BASH;

    @Override
    protected Exit run() throws IOException {
        String name = "settle." + shell.name().toLowerCase(Locale.ROOT);
        try (InputStream script = Objects.requireNonNull(CompletionCommand.class.getResourceAsStream(name))) {
            terminal().out().print(new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        return Exit.SETTLED;
    }
}
