package dev.settle.operation;

import dev.settle.cluster.GitOps;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Kinds;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What an operation and a group have in common as parents. */
final class Children {
    private Children() {}

    static Map<String, String> inheritedLabels(KubeObject parent) {
        Map<String, String> labels = new TreeMap<>(GitOps.withoutTracking(parent.labels()));
        labels.put(Kinds.PART_LABEL, "true");
        return labels;
    }

    /**
     * An object that has a child's name is deleted if an earlier parent of the same name left it behind. The garbage
     * collector would do the same, later.
     */
    static List<Change> clear(KubeObject squatter, KubeObject parent) {
        return isLeftBehind(squatter, parent) && !squatter.terminating() ? List.of(Change.delete(squatter)) : List.of();
    }

    /** Empty if the object is on its way out. */
    static Optional<Outcome> obstruction(KubeObject squatter, KubeObject parent) {
        return isLeftBehind(squatter, parent) || squatter.terminating()
                ? Optional.empty()
                : Optional.of(
                        new Outcome.Failed("NameTaken", squatter + " is in the way and does not belong to " + parent));
    }

    private static boolean isLeftBehind(KubeObject squatter, KubeObject parent) {
        return squatter.owner()
                .filter(owner -> owner.kind().equals(parent.kind().name())
                        && owner.name().equals(parent.name()))
                .isPresent();
    }
}
