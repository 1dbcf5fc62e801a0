package dev.settle.cli.operation;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Life;
import dev.settle.operation.task.TaskWords;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.View;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "retry",
        description = "Run the commands that failed again, and carry on.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class RetryCommand extends RequestCommand {
    @Override
    Wish wish(KubeObject root, View view) {
        List<String> steps = Operations.failed(root, view).stream()
                .map(task -> "retry " + TaskWords.next(task))
                .toList();
        if (steps.isEmpty() && !Life.of(root).failed()) {
            throw new BadInputException("nothing in " + root + " has failed");
        }
        return Wish.of(steps.isEmpty() ? List.of("try again") : steps, Requests.RETRY, root.resourceVersion(), true);
    }
}
