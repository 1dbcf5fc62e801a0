package dev.settle.cli.shim;

import dev.settle.cli.CommandGroup;
import dev.settle.cli.Session;
import dev.settle.cluster.KubeObject;
import dev.settle.shim.ShimApi;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "shim",
        description = "Roll containerd shims out to nodes, and take them off again.",
        subcommands = {InstallCommand.class, UninstallCommand.class, ShimStatusCommand.class},
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} install -f shim.yaml"})
public final class ShimCommand extends CommandGroup {
    /** The Shims of this name, in either API group. */
    static List<KubeObject> named(Session session, String name) {
        return Stream.of(ShimApi.values())
                .flatMap(api -> session.api().get(api.kind().ref("", name)).stream())
                .toList();
    }
}
