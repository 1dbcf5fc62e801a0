package dev.settle.cli;

import dev.settle.host.AgentRunner;
import dev.settle.host.NodeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "agent",
        hidden = true,
        description = "Do the work that SETTLE_REQUEST describes. settle starts this itself, in a Job.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} shim"})
final class AgentCommand extends SettleCommand {
    private static final Path TERMINATION_LOG = Path.of("/dev/termination-log");

    @Parameters(paramLabel = "NAME", description = "The agent.")
    private String name = "";

    @Override
    protected Exit run() throws IOException {
        AgentRunner.Result result = AgentRunner.run(
                Features.agents(),
                name,
                new NodeHost(terminal().environment(), terminal().err()));
        terminal().say(result.report());
        // The kubelet makes this file. Outside a pod there is nobody to read it.
        if (Files.isWritable(TERMINATION_LOG)) {
            Files.writeString(TERMINATION_LOG, result.report());
        }
        return Stream.of(Exit.values())
                .filter(exit -> exit.code() == result.exitCode())
                .findFirst()
                .orElseThrow();
    }
}
