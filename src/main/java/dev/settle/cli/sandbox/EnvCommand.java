package dev.settle.cli.sandbox;

import dev.settle.cli.Exit;
import dev.settle.cli.SettleCommand;
import dev.settle.sandbox.SandboxHome;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
        name = "env",
        description = "Print the shell settings that point kubectl and settle at the sandbox.",
        footer = {"%nExample:", "  eval \"$(${COMMAND-FULL-NAME})\""})
final class EnvCommand extends SettleCommand {
    @Override
    protected Exit run() throws IOException {
        SandboxHome home = new SandboxHome(terminal().environment());
        Path folder = home.running()
                .orElseThrow(() -> new IOException(
                        "no sandbox is up; start one with `" + terminal().program() + " sandbox up`"));
        terminal().print("export KUBECONFIG=" + quoted(folder.resolve("kubeconfig")));
        home.spareKubectl().ifPresent(bin -> terminal().print("export PATH=\"$PATH\":" + quoted(bin)));
        return Exit.SETTLED;
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }
}
