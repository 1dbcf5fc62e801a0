package dev.settle.operation;

import dev.settle.cluster.Api;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.TaskStatus;
import dev.settle.reconcile.View;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Questions that people ask about operations. */
public final class Operations {
    private Operations() {}

    /** The oldest first; none if the kind is not installed. */
    public static List<KubeObject> all(Api api) {
        return api.listIfServed(Kinds.OPERATIONS).stream()
                .sorted(Comparator.comparing(KubeObject::created))
                .toList();
    }

    /** A failure is not an end: it can be retried, skipped or aborted. */
    public static boolean hasEnded(KubeObject root) {
        return Life.of(root).completed() || Life.of(root).aborted();
    }

    /** An operation made from flags, under the name of the same work if that is unfinished, and else a new one. */
    public static KubeObject named(KubeObject draft, Api api) {
        String digest = Controls.of(draft).specDigest();
        String stem = draft.name() + "-" + digest.substring(0, 6) + "-";
        List<KubeObject> earlier = all(api).stream()
                .filter(operation -> operation.name().startsWith(stem))
                .toList();
        Set<String> taken = earlier.stream().map(KubeObject::name).collect(Collectors.toSet());
        String name = earlier.stream()
                .filter(operation -> !operation.terminating()
                        && Controls.of(operation).specDigest().equals(digest))
                // One that was killed between its success and its last write still has its finalizer.
                .filter(operation -> !hasEnded(operation)
                        || (Life.of(operation).completed()
                                && operation.finalizers().contains(Roots.FINALIZER)))
                .map(KubeObject::name)
                .findFirst()
                .orElseGet(() -> IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> stem + n)
                        .dropWhile(taken::contains)
                        .findFirst()
                        .orElseThrow());
        return draft.withMetadata("name", name);
    }

    public static List<KubeObject> awaitingApproval(KubeObject root, View view) {
        return Roots.openTasks(root, view).stream()
                .filter(Controls.of(root)::awaitsApproval)
                .toList();
    }

    public static List<KubeObject> failed(KubeObject root, View view) {
        return Roots.openTasks(root, view).stream()
                .filter(task -> Life.of(task).failed())
                .toList();
    }

    /** As the approve and skip annotations take them. */
    public static String stepIds(List<KubeObject> tasks) {
        return tasks.stream().map(TaskStatus::stepId).collect(Collectors.joining(","));
    }
}
