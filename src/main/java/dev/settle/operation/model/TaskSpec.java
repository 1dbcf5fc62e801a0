package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands for one node. */
public record TaskSpec(
        @Doc("The node. It is ignored in a template.") @Nullable
        String nodeName,

        @Doc("They run in this order. Each has exactly one key.")
        List<Command> commands,

        @Doc("What to do about the command that failed. It is cleared once that is done.") @Nullable
        Recovery recoveryMode,

        @Doc("How to drain; as the operation says by default.") @Nullable
        DrainPolicy drain) {

    public enum Recovery {
        RetryFailedCommand,
        SkipFailedCommand
    }

    public static TaskSpec of(KubeObject task) {
        return task.spec(TaskSpec.class);
    }

    public static String node(KubeObject task) {
        return task.text("/spec/nodeName");
    }

    public boolean has(Command.Type type) {
        return commands.stream().anyMatch(command -> command.types().contains(type));
    }

    public boolean disrupts() {
        return commands.stream().anyMatch(command -> command.type().disrupts());
    }

    public boolean needsAgent() {
        return commands.stream().anyMatch(command -> command.type().onHost());
    }

    /** The nodes that its drains name. All the tasks of a group would drain these, so they run one at a time. */
    public List<String> drainedByName() {
        return commands.stream()
                .flatMap(command -> Stream.ofNullable(command.kubectlDrain()))
                .flatMap(drain -> drain.nodes().stream())
                .toList();
    }
}
