package dev.settle.cli.operation;

import dev.settle.cli.Completes;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.task.TaskWords;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "skip",
        description = "Pass over the commands that failed, and carry on with the next ones.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade --node worker-2"})
final class SkipCommand extends RequestCommand {
    @Completes("Node")
    @Option(names = "--node", paramLabel = "NAME", description = "Only the one that failed on this node.")
    private @Nullable String node;

    @Override
    Wish wish(KubeObject root, View view) {
        List<KubeObject> all = Operations.failed(root, view);
        List<KubeObject> failed = all.stream()
                .filter(task -> node == null || node.equals(TaskSpec.node(task)))
                .toList();
        if (failed.isEmpty()) {
            throw new BadInputException("no command of " + root + " has failed" + (node == null ? "" : " on " + node));
        }
        // A skip that was asked for earlier, and that no driver has carried out yet, still stands.
        Stream<KubeObject> earlier = all.stream().filter(Controls.of(root)::skips);
        return Wish.of(
                failed.stream().map(task -> "skip " + TaskWords.next(task)).toList(),
                Controls.SKIP,
                Operations.stepIds(
                        Stream.concat(earlier, failed.stream()).distinct().toList()),
                true);
    }
}
