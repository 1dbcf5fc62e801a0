package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.operation.model.Checks;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Life;
import dev.settle.operation.node.Cordons;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.stream.Stream;

/** What is the same for an operation, a group and a task, any of which may be applied as the root of a tree. */
abstract class TreeReconciler implements Reconciler {
    /** The plan of a root that has commands left to start. */
    abstract List<String> steps(KubeObject root, View view);

    @Override
    public final List<Problem> check(KubeObject object) {
        return Checks.of(object);
    }

    /** Before the start anything may change, and after it only what is not frozen. */
    @Override
    public final boolean canAbsorb(KubeObject stored, KubeObject wanted) {
        return !Operations.hasEnded(stored)
                && (!Life.of(stored).started()
                        || stored.text("/status/specDigest")
                                .equals(Controls.of(wanted).specDigest()));
    }

    @Override
    public final List<String> preview(KubeObject root, View view) {
        if (Life.of(root).completed() || (Life.of(root).aborted() && !root.terminating())) {
            return List.of();
        } else if (!Controls.of(root).stopping()) {
            return steps(root, view);
        }
        Stream<String> uncordons = Cordons.madeBy(root, view).stream()
                .map(node -> "uncordon " + node.name() + (root.terminating() ? "" : " if it is healthy"));
        return Stream.concat(Stream.of("let the commands that run on nodes end, and start no more"), uncordons)
                .toList();
    }
}
