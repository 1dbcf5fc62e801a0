package dev.settle.queue.report;

import dev.settle.cluster.Selector;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.Placement;
import dev.settle.queue.model.PodSet;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Taint;
import dev.settle.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the nodes have against some alike pods: their labels, their size, their state and taints, then their room. */
final class NodeCauses {
    private final PodSet pods;
    private final Stage stage;
    private final Resources each;

    /** How much is known of the pods, and so how much can be said. */
    enum Stage {
        /** Held by a queue or suspended: only what no wait can cure is a cause. */
        HELD,
        /** Still templates, to which admission may add tolerations. */
        PLANNED,
        CREATED
    }

    /** Why a node takes none of these pods. */
    private record Bar(String reason, String text) {}

    private NodeCauses(PodSet pods, Stage stage) {
        this.pods = pods;
        this.stage = stage;
        Resources footprint = pods.requests().plus(Resources.SLOT);
        this.each = footprint.only(name -> footprint.get(name) > 0);
    }

    static List<Cause> of(PodSet pods, Stage stage, List<NodeRow> nodes) {
        return new NodeCauses(pods, stage).on(nodes);
    }

    private List<Cause> on(List<NodeRow> nodes) {
        Placement placement = pods.placement();
        if (stage == Stage.CREATED && !placement.gates().isEmpty()) {
            return List.of(
                    Cause.of("SchedulingGated", "held by the scheduling gate " + String.join(", ", placement.gates())));
        } else if (nodes.isEmpty()) {
            return List.of(Cause.of("NoNodes", "the cluster has no nodes"));
        }
        List<NodeRow> selected = nodes.stream().filter(placement::selects).toList();
        if (selected.isEmpty()) {
            return List.of(
                    Cause.of("NoMatchingNode", "0 of " + Prose.count(nodes.size(), "node") + " match " + selection()));
        }
        if (selected.stream().allMatch(node -> fitting(node.allocatable()) == 0)) {
            return tooLarge(selected, selected.size() < nodes.size() ? "node that it selects" : "node");
        }
        List<NodeRow> open =
                selected.stream().filter(node -> bar(node).isEmpty()).toList();
        long room = open.stream().mapToLong(node -> fitting(node.spare())).sum();
        if (stage == Stage.HELD || room >= pods.count()) {
            return List.of();
        }
        boolean anyLargeEnough = open.stream().anyMatch(node -> fitting(node.allocatable()) > 0);
        List<Cause> causes = new ArrayList<>(anyLargeEnough ? noRoom(open, room) : List.of());
        causes.addAll(barred(selected, anyLargeEnough));
        return causes;
    }

    private String selection() {
        Placement placement = pods.placement();
        String affinity = placement.affinity().stream()
                .map(term -> Stream.of(term.labels(), term.fields())
                        .map(Selector::toString)
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining(",")))
                .collect(Collectors.joining(" or "));
        return Stream.of(
                        placement.nodeSelector().isEmpty()
                                ? ""
                                : "its nodeSelector " + Selector.of(placement.nodeSelector()),
                        placement.affinity().isEmpty() ? "" : "its node affinity " + affinity)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(" and "));
    }

    private List<Cause> tooLarge(List<NodeRow> nodes, String which) {
        List<Cause> causes = new ArrayList<>();
        for (String name : each.names()) {
            long largest = most(nodes, NodeRow::allocatable, name);
            if (each.get(name) > largest) {
                String there = largest == 0
                        ? "no " + which + " has any"
                        : "the largest " + which + " has " + Quantities.format(name, largest);
                causes.add(Cause.of(
                        "LargerThanAnyNode",
                        name,
                        each.get(name),
                        largest,
                        "a pod needs " + Quantities.describe(name, each.get(name)) + "; " + there
                                + ", so it can never fit"));
            }
        }
        return causes.isEmpty()
                ? List.of(Cause.of(
                        "LargerThanAnyNode",
                        "a pod needs " + pods.requests() + "; no " + which + " has all of that, so it can never fit"))
                : causes;
    }

    private List<Cause> noRoom(List<NodeRow> open, long room) {
        String where = "the " + Prose.count(open.size(), "node") + " that it may use";
        String who = pods.count() == 1 ? "a pod needs " : pods.count() + " pods need ";
        List<Cause> causes = new ArrayList<>();
        for (String name : each.names()) {
            long needs = each.times(pods.count()).get(name);
            long free = open.stream().mapToLong(node -> node.spare().get(name)).reduce(0, Quantities::add);
            long most = most(open, NodeRow::spare, name);
            if (free < needs) {
                causes.add(Cause.of(
                        "NodesFull",
                        name,
                        needs,
                        free,
                        who + Quantities.describe(name, needs) + "; " + Quantities.format(name, free) + " is free on "
                                + where + ": short by " + Quantities.format(name, needs - free)));
            } else if (most < each.get(name)) {
                causes.add(Cause.of(
                        "RoomSplit",
                        name,
                        each.get(name),
                        most,
                        "a pod needs " + Quantities.describe(name, each.get(name)) + "; "
                                + Quantities.format(name, free) + " is free on " + where + ", but at most "
                                + Quantities.format(name, most) + " on any one"));
            }
        }
        return causes.isEmpty()
                ? List.of(Cause.of(
                        "RoomSplit",
                        who + pods.requests() + (pods.count() == 1 ? "" : " each") + "; enough is free on " + where
                                + ", but split so that " + room + " would fit"))
                : causes;
    }

    /** @param onlyWithRoom whether to leave out the nodes that would not help anyway */
    private List<Cause> barred(List<NodeRow> selected, boolean onlyWithRoom) {
        Map<String, List<NodeRow>> byText = new TreeMap<>();
        for (NodeRow node : selected) {
            if (fitting(onlyWithRoom ? node.spare() : node.allocatable()) > 0) {
                bar(node)
                        .ifPresent(bar -> byText.computeIfAbsent(bar.text(), text -> new ArrayList<>())
                                .add(node));
            }
        }
        return byText.values().stream()
                .map(nodes -> {
                    Bar bar = bar(nodes.get(0)).orElseThrow();
                    String names = nodes.stream().limit(3).map(NodeRow::name).collect(Collectors.joining(", "))
                            + (nodes.size() > 3 ? ", ..." : "");
                    return Cause.of(
                            bar.reason(),
                            Prose.count(nodes.size(), "node") + " (" + names + ") "
                                    + (onlyWithRoom ? "with room" : "of the right size") + ": " + bar.text());
                })
                .toList();
    }

    private Optional<Bar> bar(NodeRow node) {
        if (!node.ready()) {
            return Optional.of(new Bar("NodesNotReady", "not ready"));
        } else if (node.cordoned() && !pods.placement().tolerates(Taint.CORDON)) {
            return Optional.of(new Bar("NodesCordoned", "cordoned"));
        }
        return node.taints().stream()
                .filter(taint -> stage == Stage.CREATED && !pods.placement().tolerates(taint))
                .findFirst()
                .map(taint -> new Bar("Taints", "it does not tolerate the taint " + taint));
    }

    /** How many of the pods these amounts would hold. */
    private long fitting(Resources amounts) {
        return each.names().stream()
                .mapToLong(name -> amounts.get(name) / each.get(name))
                .reduce(pods.count(), Math::min);
    }

    private static long most(List<NodeRow> nodes, Function<NodeRow, Resources> amounts, String name) {
        return nodes.stream()
                .mapToLong(node -> amounts.apply(node).get(name))
                .max()
                .orElse(0);
    }
}
