package dev.settle.cli.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import dev.settle.reconcile.View;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        description = "Hold an operation once the commands that run on nodes have ended. It returns at once.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class PauseCommand extends RequestCommand {
    @Override
    Wish wish(KubeObject root, View view) {
        return Wish.of(List.of("pause before the next command"), Controls.PAUSED, "true", false);
    }

    @Override
    boolean drives() {
        return false;
    }
}
