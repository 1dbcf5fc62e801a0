package dev.settle.operation.node;

import dev.settle.cluster.Durations;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.DrainPolicy;
import dev.settle.operation.model.Words;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Empties one node through the Eviction API. */
public record Drain(KubeObject node, DrainPolicy policy, View view) {
    /** What a pod gets beyond its grace period before it counts as stuck. */
    private static final Duration LAST_MOMENTS = Duration.ofSeconds(30);

    /** What would stop a drain that began now. */
    public List<String> obstacles() {
        Tenants tenants = Tenants.of(node, policy, view);
        Stream<String> held = tenants.evictable().stream().flatMap(pod -> Budgets.obstacle(pod, view).stream());
        return Stream.concat(tenants.objections().stream(), held).toList();
    }

    /** @param root whose cordon it is */
    public Finding advance(KubeObject root, Instant since, Instant cordonedSince) {
        Tenants tenants = Tenants.of(node, policy, cordonedSince, view);
        if (!tenants.objections().isEmpty()) {
            return failed(Words.some(tenants.objections()));
        } else if (!Nodes.isCordoned(node) || Cordons.isLeftByAFailure(node, root, view)) {
            return new Finding.Waiting("Draining", "cordoning " + node.name(), Cordons.cordon(node, root));
        }
        List<String> held = new ArrayList<>();
        List<Change> evictions = new ArrayList<>();
        for (KubeObject pod : tenants.evictable()) {
            Optional<String> obstacle = Budgets.obstacle(pod, view);
            obstacle.or(() -> Budgets.refusal(pod, view)).ifPresent(held::add);
            if (obstacle.isEmpty()) {
                evictions.add(new Change.Evict(pod));
            }
        }
        Optional<String> overdue = overdue(tenants, held, since);
        if (overdue.isPresent()) {
            return failed(overdue.get());
        } else if (!held.isEmpty()) {
            return new Finding.Waiting("DisruptionBudget", held.get(0), evictions);
        } else if (!evictions.isEmpty() || !tenants.leaving().isEmpty()) {
            return new Finding.Waiting("Draining", "evicting the pods of " + node.name(), evictions);
        }
        return tenants.awaited().isEmpty()
                ? new Finding.Done("drained " + node.name())
                : new Finding.Waiting(
                        "WaitingForPods", "waiting for " + Tenants.names(tenants.awaited()) + " to finish");
    }

    /** Time alone fails nothing, since nobody may have been driving: some pod must be seen to be in the way. */
    private Optional<String> overdue(Tenants tenants, List<String> held, Instant since) {
        Duration patience = policy.waitTimeout();
        if (patience != null && !tenants.awaited().isEmpty() && view.hasPassed(since.plus(patience))) {
            return Optional.of(
                    Tenants.names(tenants.awaited()) + " did not finish within " + Durations.format(patience));
        } else if (!view.hasPassed(since.plus(policy.timeoutOrDefault()))) {
            return Optional.empty();
        }
        Stream<String> stuck = tenants.leaving().stream()
                .filter(pod -> view.hasPassed(Json.time(pod.at("/metadata/deletionTimestamp"))
                        .orElse(since)
                        .plus(LAST_MOMENTS)))
                .map(pod -> "pod " + Tenants.name(pod) + " does not terminate");
        List<String> causes = Stream.concat(held.stream(), stuck).toList();
        return causes.isEmpty()
                ? Optional.empty()
                : Optional.of("after " + Durations.format(policy.timeoutOrDefault()) + ", " + Words.some(causes));
    }

    private Finding failed(String why) {
        return new Finding.Failed("cannot drain " + node.name() + ": " + why);
    }
}
