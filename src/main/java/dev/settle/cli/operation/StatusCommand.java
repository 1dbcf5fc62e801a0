package dev.settle.cli.operation;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.Tree;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationStatus;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show an operation's groups, nodes and commands. With no name: list all, and show the newest.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade -o wide"})
final class StatusCommand extends ClusterCommand {
    @Mixin
    private final Subject subject = new Subject();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        View view = session.view();
        Optional<KubeObject> named = subject.named(session);
        List<KubeObject> roots = named.map(List::of).orElseGet(() -> Operations.all(session.api()));
        if (!output.isTable()) {
            output.print(terminal(), named.map(root -> Tree.objects(root, view)).orElse(roots), Table::new);
        } else if (roots.isEmpty()) {
            terminal().say("No operations found.");
        } else {
            if (roots.size() > 1) {
                output.print(terminal(), roots, () -> table(roots, view.now()));
                terminal().print("");
            }
            Tree.lines(roots.get(roots.size() - 1), view, output.isWide()).forEach(terminal()::print);
        }
        return Exit.SETTLED;
    }

    private static Table table(List<KubeObject> operations, Instant now) {
        Table table = new Table("NAME", "PHASE", "GROUPS", "AGE", "MESSAGE");
        for (KubeObject operation : operations) {
            OperationStatus status = OperationStatus.of(operation);
            table.row(
                    operation.name(),
                    Life.of(operation).phase(operation),
                    status.succeededGroups() + "/" + status.groups(),
                    Table.age(operation.created(), now),
                    Tree.message(operation));
        }
        return table;
    }
}
