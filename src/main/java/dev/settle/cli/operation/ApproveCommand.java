package dev.settle.cli.operation;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Controls;
import dev.settle.operation.task.TaskWords;
import dev.settle.reconcile.View;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "approve",
        description = "Let the step that a Controlled operation waits at run.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class ApproveCommand extends RequestCommand {
    @Option(names = "--all", description = "Approve every step that is left.")
    private boolean all;

    @Override
    Wish wish(KubeObject root, View view) {
        if (all) {
            return Wish.of(List.of("approve every step that is left"), Controls.APPROVE, Controls.EVERY_STEP, true);
        }
        List<KubeObject> waiting = Operations.awaitingApproval(root, view);
        if (waiting.isEmpty()) {
            throw new BadInputException("no step of " + root + " awaits approval");
        }
        List<String> steps =
                waiting.stream().map(task -> "approve " + TaskWords.next(task)).toList();
        return Wish.of(steps, Controls.APPROVE, Operations.stepIds(waiting), false);
    }
}
