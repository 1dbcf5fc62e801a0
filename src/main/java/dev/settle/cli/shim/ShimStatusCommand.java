package dev.settle.cli.shim;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.States;
import dev.settle.cli.print.Table;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import dev.settle.shim.NodeReport;
import dev.settle.shim.ShimApi;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "List the Shims, or the nodes of one, as the nodes are now.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME}", "  ${COMMAND-FULL-NAME} spin-v2"})
final class ShimStatusCommand extends ClusterCommand {
    @Completes("Shim")
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Show this Shim's nodes.")
    private @Nullable String name;

    @Mixin
    private final Output output = new Output();

    private record Summary(
            String name,
            String apiVersion,
            String runtimeClass,
            String state,
            String message,
            List<NodeReport> nodes) {}

    @Override
    protected Exit run(Session session) {
        View view = session.view();
        List<Summary> shims = (name == null ? all(session) : ShimCommand.named(session, name))
                .stream()
                        .map(shim -> new Summary(
                                shim.name(),
                                shim.kind().apiVersion(),
                                shim.text("/spec/runtimeClass/name"),
                                States.of(shim),
                                States.why(shim),
                                NodeReport.of(shim, view)))
                        .toList();
        if (shims.isEmpty() && name != null) {
            throw new BadInputException("there is no Shim named " + name);
        } else if (shims.isEmpty() && output.isTable()) {
            terminal().say("No Shims found.");
        } else {
            output.print(
                    terminal(),
                    Json.object("items", shims),
                    shims.stream().map(shim -> "shim/" + shim.name()).toList(),
                    () -> name == null ? shimTable(shims) : nodeTable(shims));
        }
        return Exit.SETTLED;
    }

    private static List<KubeObject> all(Session session) {
        return Stream.of(ShimApi.values())
                .flatMap(api -> session.api().listIfServed(Source.of(api.kind())).stream())
                .toList();
    }

    private static Table shimTable(List<Summary> shims) {
        Table table = new Table("NAME", "RUNTIMECLASS", "UP-TO-DATE", "STATE", "MESSAGE");
        shims.forEach(shim -> table.row(
                shim.name(),
                shim.runtimeClass(),
                shim.nodes().stream().filter(NodeReport::upToDate).count() + "/"
                        + shim.nodes().size(),
                shim.state(),
                shim.message()));
        return table;
    }

    private static Table nodeTable(List<Summary> shims) {
        Table table = new Table("NODE", "STATE", "UP-TO-DATE", "JOB", "MESSAGE");
        shims.forEach(shim -> shim.nodes()
                .forEach(node -> table.row(
                        node.node(),
                        node.state(),
                        node.upToDate() ? "yes" : "no",
                        node.job().isEmpty() ? "-" : node.job(),
                        node.message())));
        return table;
    }
}
