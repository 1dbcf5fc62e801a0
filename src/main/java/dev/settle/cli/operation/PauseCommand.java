package dev.settle.cli.operation;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "pause",
        description = "Hold an operation once the commands that run on nodes have ended. It returns at once.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class PauseCommand extends ClusterCommand {
    @Mixin
    private final Subject subject = new Subject();

    @Override
    protected Exit run(Session session) {
        KubeObject root = subject.unfinished(session);
        Wish wish = Wish.of(List.of("pauses before its next command"), Controls.PAUSED, "true", false);
        wish.show(session, wish.store(session, root));
        return Exit.SETTLED;
    }
}
