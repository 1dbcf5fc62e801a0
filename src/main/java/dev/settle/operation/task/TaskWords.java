package dev.settle.operation.task;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.plan.Script;
import dev.settle.reconcile.Outcome;
import dev.settle.text.Prose;
import java.util.List;

/** What a task's state is called, by the task and by its parents alike. */
public final class TaskWords {
    public static final String AWAITING = "AwaitingApproval";

    private TaskWords() {}

    /** Such as {@code worker1: command 3/5 (kubectlDrain)}. */
    static String command(KubeObject task, int number) {
        List<Command> commands = TaskSpec.of(task).commands();
        boolean known = number >= 1 && number <= commands.size();
        return TaskSpec.node(task) + ": command " + number + "/" + commands.size()
                + (known ? " (" + commands.get(number - 1).type().key() + ")" : "");
    }

    public static Outcome awaitingApproval(KubeObject task, Controls controls) {
        return new Outcome.Blocked(AWAITING, next(task) + " awaits approval; " + controls.hint("approve"));
    }

    /** The command that is next, and what it will do. */
    public static String next(KubeObject task) {
        int number = Math.max(1, TaskStatus.of(task).currentCommand());
        List<Command> commands = TaskSpec.of(task).commands();
        String script = number <= commands.size() ? String.join("; ", Script.of(commands.get(number - 1))) : "";
        return command(task, number) + " [" + Prose.head(script, 1000) + "]";
    }
}
