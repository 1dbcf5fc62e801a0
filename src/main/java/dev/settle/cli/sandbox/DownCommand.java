package dev.settle.cli.sandbox;

import dev.settle.cli.Exit;
import dev.settle.cli.SettleCommand;
import dev.settle.sandbox.SandboxHome;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "down",
        description = "Stop the sandbox and delete everything in it.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME}"})
final class DownCommand extends SettleCommand {
    @Override
    protected Exit run() throws IOException {
        terminal()
                .say(new SandboxHome(terminal().environment()).stop() ? "The sandbox is gone." : "No sandbox was up.");
        return Exit.SETTLED;
    }
}
