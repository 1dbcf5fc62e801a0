package dev.settle.cli.queue;

import dev.settle.cli.LabelOptions;
import dev.settle.cli.Session;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "nodes",
        description = "Show what each node supplies and what its pods request, as the scheduler counts it.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME} -l pool=gpu", "  ${COMMAND-FULL-NAME} worker-1"})
final class NodesCommand extends ReportCommand {
    @Parameters(
            paramLabel = "NODE",
            description = "Only these nodes, each with its pods and the parts of their requests.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Override
    List<Book> books() {
        return List.of(Book.NODES);
    }

    @Override
    Sheet report(Session session, Archive archive, Instant syncedAt) throws StoreException {
        List<NodeRow> all = archive.nodes();
        requireKnown("node", names, all.stream().map(NodeRow::name).toList());
        List<NodeRow> nodes = all.stream()
                .filter(node -> (names.isEmpty() || names.contains(node.name()))
                        && labels.selector().matches(node.labels()))
                .toList();
        boolean withPods = !names.isEmpty() && !nodes.isEmpty();
        return new NodeSheet(
                nodes,
                withPods ? archive.podsOn(nodes.stream().map(NodeRow::name).toList()) : null,
                syncedAt);
    }
}
