package dev.settle.cli.queue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.Json;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.Taint;
import dev.settle.queue.report.NodeTotals;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Nodes and their totals.
 *
 * @param pods null unless the user chose the nodes
 */
record NodeSheet(List<NodeRow> nodes, @Nullable List<PodRow> pods, Instant syncedAt) implements Sheet {
    private record Supply(NodeRow node, String resource) {}

    @Override
    public Object document() {
        List<ObjectNode> items = nodes.stream()
                .map(node -> ((ObjectNode) Json.tree(node))
                        .put("status", node.status())
                        .<ObjectNode>set("free", node.free().json()))
                .toList();
        return Json.object("syncedAt", syncedAt, "nodes", items, "totals", NodeTotals.of(nodes), "pods", pods);
    }

    @Override
    public List<String> names() {
        return nodes.stream().map(node -> "node/" + node.name()).toList();
    }

    @Override
    public List<List<Object>> records() {
        return new Columns<Supply>()
                .add("node", supply -> supply.node().name())
                .add("status", supply -> supply.node().status())
                .add("resource", Supply::resource)
                .add("allocatable", supply -> Cells.number(supply.node().allocatable(), supply.resource()))
                .add("used", supply -> Cells.number(supply.node().used(), supply.resource()))
                .add("free", supply -> Cells.number(supply.node().free(), supply.resource()))
                .records(nodes.stream()
                        .flatMap(node -> node.allocatable().plus(node.used()).names().stream()
                                .map(name -> new Supply(node, name)))
                        .toList());
    }

    @Override
    public List<Table> tables(boolean wide) {
        NodeTotals totals = NodeTotals.of(nodes);
        List<String> resources = totals.allocatable().plus(totals.used()).names().stream()
                .filter(name ->
                        totals.allocatable().get(name) > 0 || totals.used().get(name) > 0)
                .toList();
        Columns<NodeRow> columns =
                new Columns<NodeRow>().add("NODE", NodeRow::name).add("STATUS", NodeRow::status);
        resources.forEach(name -> columns.add(name.toUpperCase(Locale.ROOT), node -> share(node, name)));
        columns.addIf(wide, "IP", NodeRow::ip)
                .addIf(wide, "CARD", NodeRow::cardType)
                .addIf(
                        wide,
                        "TAINTS",
                        node -> node.taints().stream().map(Taint::toString).collect(Collectors.joining(",")));
        Table sums = new Columns<String>()
                .add("TOTAL", name -> name)
                .add("ALLOCATABLE", name -> Cells.amount(totals.allocatable(), name))
                .add("USED", name -> Cells.amount(totals.used(), name))
                .add("FREE", name -> Cells.amount(totals.free(), name))
                .addIf(!totals.tainted().isZero(), "OF-IT-TAINTED", name -> Cells.amount(totals.tainted(), name))
                .addIf(!totals.unusable().isZero(), "UNUSABLE", name -> Cells.amount(totals.unusable(), name))
                .add(
                        "USE",
                        name -> Cells.bar(
                                totals.used().get(name), totals.allocatable().get(name)))
                .table(resources);
        Table holders = new Columns<PodRow>()
                .add("NODE", PodRow::nodeName)
                .add("NAMESPACE", PodRow::namespace)
                .add("POD", PodRow::name)
                .add("STATUS", PodRow::status)
                .add("REQUESTS", PodRow::requests)
                .add(
                        "PARTS",
                        pod -> pod.parts().entrySet().stream()
                                .map(part -> part.getKey() + ": " + part.getValue())
                                .collect(Collectors.joining("; ")))
                .table(Objects.requireNonNullElse(pods, List.of()));
        return List.of(columns.table(nodes), sums, holders);
    }

    @Override
    public List<String> remarks() {
        return nodes.isEmpty() ? List.of("No nodes found.") : List.of();
    }

    private static String share(NodeRow node, String name) {
        long supply = node.allocatable().get(name);
        long used = node.used().get(name);
        return supply == 0 && used == 0
                ? ""
                : Cells.amount(node.used(), name) + "/" + Cells.amount(node.allocatable(), name) + " ("
                        + Cells.percent(used, supply) + "%)";
    }
}
