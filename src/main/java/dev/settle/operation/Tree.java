package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Phase;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.Summary;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.model.Words;
import dev.settle.operation.plan.Preview;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An operation, its groups, their nodes and their commands, as lines of text. */
public final class Tree {
    /** In a group of more nodes than this, those that are done share a line. */
    private static final int FEW = 5;

    private final View view;
    private final boolean everything;

    private record Branch(String text, List<Branch> children) {
        Branch(String text) {
            this(text, List.of());
        }
    }

    private Tree(View view, boolean everything) {
        this.view = view;
        this.everything = everything;
    }

    /** @param everything also every node that is done, and the output of commands that succeeded */
    public static List<String> lines(KubeObject root, View view, boolean everything) {
        Tree tree = new Tree(view, everything);
        List<Branch> children = root.kind().equals(Kinds.OPERATION)
                ? tree.groups(root)
                : root.kind().equals(Kinds.GROUP) ? tree.nodes(root) : tree.commands(root);
        List<String> lines = new ArrayList<>();
        draw(new Branch(root + ": " + phase(root) + ": " + message(root), children), "", "", lines);
        String backups = root.text("/status/backups");
        if (!backups.isEmpty() && !root.at("/status/summary/simulated").asBoolean()) {
            lines.addAll(Preview.recovery(backups));
        }
        return lines;
    }

    /** The root, and all that it owns. */
    public static List<KubeObject> objects(KubeObject root, View view) {
        List<KubeObject> objects = new ArrayList<>(List.of(root));
        Stream.of(Kinds.GROUPS, Kinds.TASKS)
                .flatMap(source -> view.ownedBy(source, root).stream())
                .forEach(child -> objects.addAll(objects(child, view)));
        return objects;
    }

    public static String message(KubeObject object) {
        return object.condition("Ready")
                .flatMap(ready -> ready.message().lines().findFirst())
                .orElse("not reconciled yet");
    }

    private static Phase phase(KubeObject object) {
        return Life.of(object).phase(object);
    }

    private List<Branch> groups(KubeObject operation) {
        Plan plan = OperationStatus.of(operation).plan();
        List<Branch> branches = new ArrayList<>();
        for (Plan.Group planned : plan == null ? List.<Plan.Group>of() : plan.groups()) {
            String title = planned.order() + "-" + planned.name() + ": ";
            branches.add(view.get(Kinds.GROUPS, planned.objectName(operation))
                    .filter(group -> group.isOwnedBy(operation))
                    .map(group -> new Branch(title + phase(group), nodes(group)))
                    .orElseGet(() -> new Branch(title
                            + (branches.size() < OperationStatus.of(operation).succeededGroups()
                                    ? "Succeeded ("
                                    : "not started (")
                            + Prose.count(planned.nodeCount(), "node") + ")")));
        }
        return branches;
    }

    private List<Branch> nodes(KubeObject group) {
        List<String> members = GroupStatus.members(group);
        List<Branch> branches = new ArrayList<>();
        List<String> done = new ArrayList<>();
        List<String> ahead = new ArrayList<>();
        for (String node : members) {
            Optional<KubeObject> task =
                    view.get(Kinds.TASKS, Kinds.childName(group, node)).filter(found -> found.isOwnedBy(group));
            if (task.isEmpty()) {
                ahead.add(node);
            } else if (!everything && members.size() > FEW && isPlainlyDone(task.get())) {
                done.add(node);
            } else {
                branches.add(new Branch(node + ": " + phase(task.get()), commands(task.get())));
            }
        }
        if (!done.isEmpty()) {
            branches.add(0, new Branch(Words.some(done) + ": Succeeded"));
        }
        if (!ahead.isEmpty()) {
            branches.add(new Branch(Words.some(ahead) + ": not started"));
        }
        return branches;
    }

    private static boolean isPlainlyDone(KubeObject task) {
        Summary summary = TaskStatus.of(task).summary();
        return Life.of(task).completed() && summary.skippedCommands() + summary.goneNodes() == 0;
    }

    private List<Branch> commands(KubeObject task) {
        List<Command> commands = TaskSpec.of(task).commands();
        List<TaskStatus.Result> results = TaskStatus.of(task).results();
        List<Branch> branches = new ArrayList<>();
        for (int i = 0; i < commands.size(); i++) {
            String title = (i + 1) + ". "
                    + commands.get(i).types().stream().map(Command.Type::key).collect(Collectors.joining("+")) + ": ";
            boolean current = i == results.size()
                    && !Life.of(task).completed()
                    && !Life.of(task).failed();
            String state =
                    current ? message(task).replaceFirst("^\\S+: command \\d+/\\d+ \\(\\w+\\):? ", "") : "not started";
            branches.add(new Branch(title + (i < results.size() ? describe(results.get(i)) : state)));
        }
        return branches;
    }

    private String describe(TaskStatus.Result result) {
        boolean shown = result.output() != null
                && (everything || result.exitCode() != null || result.verdict() == TaskStatus.Verdict.Failed);
        return result.verdict() + ": " + result.message() + (shown ? "\n" + result.output() : "");
    }

    private static void draw(Branch branch, String first, String rest, List<String> lines) {
        List<String> text = branch.text().lines().toList();
        lines.add(first + text.get(0));
        text.stream().skip(1).forEach(line -> lines.add(rest + "   > " + line));
        for (int i = 0; i < branch.children().size(); i++) {
            boolean last = i == branch.children().size() - 1;
            draw(branch.children().get(i), rest + (last ? "└─ " : "├─ "), rest + (last ? "   " : "│  "), lines);
        }
    }
}
