package dev.settle.queue.report;

import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.Resources;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The sum over some nodes.
 *
 * @param tainted the part of what is free that only pods with a toleration can have
 * @param unusable spare, but on a node that is cordoned or not ready
 */
public record NodeTotals(Resources allocatable, Resources used, Resources free, Resources tainted, Resources unusable) {
    public static NodeTotals of(List<NodeRow> nodes) {
        return new NodeTotals(
                sum(nodes, node -> true, NodeRow::allocatable),
                sum(nodes, node -> true, NodeRow::used),
                sum(nodes, node -> true, NodeRow::free),
                sum(nodes, node -> !node.taints().isEmpty(), NodeRow::free),
                sum(nodes, node -> !node.takesPods(), NodeRow::spare));
    }

    private static Resources sum(
            List<NodeRow> nodes, Predicate<NodeRow> counted, Function<NodeRow, Resources> amounts) {
        return nodes.stream()
                .map(node -> amounts.apply(node).times(counted.test(node) ? 1 : 0))
                .reduce(Resources.NONE, Resources::plus);
    }
}
