package dev.settle.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Runs that take turns. Each names in {@code spec.after} the one that it waits for, so the bound on how many run at once
 * is in the cluster, and holds whoever drives them.
 */
public final class Lanes {
    /** Files are applied in any order, so the run that one waits for may come a moment after it. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final String AFTER = "/spec/after";

    private Lanes() {}

    /** The runs, each made to wait for the one that is this many places before it in its namespace. */
    public static List<KubeObject> of(List<KubeObject> runs, int lanes) {
        Map<String, List<String>> byNamespace = new HashMap<>();
        List<KubeObject> placed = new ArrayList<>();
        for (KubeObject run : runs) {
            List<String> earlier = byNamespace.computeIfAbsent(run.namespace(), namespace -> new ArrayList<>());
            ObjectNode spec = Json.object().setAll((ObjectNode) run.at("/spec"));
            if (earlier.size() >= lanes) {
                spec.put("after", earlier.get(earlier.size() - lanes));
            }
            placed.add(run.with("spec", spec));
            earlier.add(run.name());
        }
        return placed;
    }

    /** The run that this one has to wait for. One that ended without starting passes on what it was waiting for. */
    public static Optional<Ref> ahead(
            KubeObject run, View view, Predicate<KubeObject> isOver, Predicate<KubeObject> hasStarted) {
        Source runs = Source.of(run.kind()).in(run.namespace());
        Set<String> seen = new HashSet<>(Set.of(run.name()));
        for (String name = run.text(AFTER); !name.isEmpty() && seen.add(name); ) {
            Optional<KubeObject> other = view.get(runs, name);
            if (other.map(isOver.negate()::test)
                    .orElseGet(() -> !view.hasPassed(run.created().plus(PATIENCE)))) {
                return Optional.of(run.kind().ref(run.namespace(), name));
            }
            name = other.filter(hasStarted.negate())
                    .map(skipped -> skipped.text(AFTER))
                    .orElse("");
        }
        return Optional.empty();
    }

    /** Whether the order in which they are cancelled matters. */
    public static boolean anyWaits(List<KubeObject> runs) {
        return runs.stream().anyMatch(run -> !run.text(AFTER).isEmpty());
    }

    /** Each run before the one that it waits for: cancelled in this order, none starts because its turn has come. */
    public static List<KubeObject> lastFirst(List<KubeObject> runs) {
        Map<Ref, KubeObject> left = new HashMap<>();
        runs.forEach(run -> left.put(run.ref(), run));
        Deque<KubeObject> order = new ArrayDeque<>();
        for (KubeObject run : runs) {
            Deque<KubeObject> lane = new ArrayDeque<>();
            for (KubeObject next = left.remove(run.ref());
                    next != null;
                    next = left.remove(next.kind().ref(next.namespace(), next.text(AFTER)))) {
                lane.push(next);
            }
            lane.forEach(order::push);
        }
        return List.copyOf(order);
    }
}
