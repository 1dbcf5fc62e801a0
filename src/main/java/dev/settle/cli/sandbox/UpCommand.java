package dev.settle.cli.sandbox;

import dev.settle.cli.Exit;
import dev.settle.cli.Features;
import dev.settle.cli.Main;
import dev.settle.cli.SettleCommand;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.sandbox.Sandbox;
import dev.settle.sandbox.SandboxHome;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.text.Prose;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Start a real etcd and kube-apiserver on loopback, with simulated nodes.",
        footer = {"%nExample:", "  kubectl get nodes -o yaml | ${COMMAND-FULL-NAME} --nodes-from -"})
final class UpCommand extends SettleCommand {
    @Option(
            names = "--nodes",
            paramLabel = "N",
            description =
                    "How many nodes: one control plane, and the rest workers (default: " + Sandbox.DEFAULT_NODES + ").")
    private @Nullable Integer count;

    @Option(
            names = "--nodes-from",
            paramLabel = "FILE",
            description = "Copy the nodes that `kubectl get nodes -o yaml` printed; - reads stdin.")
    private @Nullable String file;

    @Option(names = "--foreground", description = "Stay in this process until interrupted.")
    private boolean foreground;

    @Override
    protected Exit run() throws IOException {
        SandboxHome home = new SandboxHome(terminal().environment());
        List<KubeObject> nodes = nodes();
        if (foreground) {
            CompletableFuture<Void> stop = terminal().interruption();
            try (Closeable hosted = home.host(nodes, Features.agents(), terminal()::say)) {
                announce(nodes);
                stop.join();
            }
        } else if (count == null && file == null && home.running().isPresent()) {
            terminal().say("The sandbox is already up.");
        } else {
            List<String> command = new ArrayList<>(thisProgram());
            command.addAll(List.of(
                    "sandbox", "up", "--foreground", file == null ? "--nodes=" + nodes.size() : "--nodes-from=-"));
            String input =
                    file == null ? "" : Json.text(Json.object("apiVersion", "v1", "kind", "List", "items", nodes));
            home.spawn(command, input.getBytes(StandardCharsets.UTF_8), terminal()::say);
            announce(nodes);
        }
        return Exit.SETTLED;
    }

    private List<KubeObject> nodes() {
        if (file == null) {
            return SandboxNodes.counting(count == null ? Sandbox.DEFAULT_NODES : count);
        } else if (count != null) {
            throw new BadInputException("give either --nodes or --nodes-from");
        }
        return SandboxNodes.copiedFrom(Manifests.read(List.of(file), terminal().in()));
    }

    private void announce(List<KubeObject> nodes) {
        String sandbox = terminal().program() + " sandbox";
        terminal().say("The sandbox is up, with " + Prose.count(nodes.size(), "simulated node") + ".");
        terminal().say("  to use it:          add --sandbox to any command");
        terminal().say("  to use kubectl too: eval \"$(" + sandbox + " env)\"");
        terminal().say("  to remove it:       " + sandbox + " down");
    }

    private static List<String> thisProgram() {
        if (System.getProperty("org.graalvm.nativeimage.imagecode") != null) {
            return List.of(ProcessHandle.current().info().command().orElseThrow());
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms64m",
                "-Dfile.encoding=UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }
}
