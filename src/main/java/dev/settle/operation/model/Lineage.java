package dev.settle.operation.model;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.Optional;

/** An object's place in its tree. The root is what people apply, and it carries their requests. */
public record Lineage(KubeObject root, Optional<KubeObject> group) {
    public static boolean isRoot(KubeObject object) {
        return parentSource(object).isEmpty();
    }

    /** Empty while an owner cannot be found. */
    public static Optional<Lineage> of(KubeObject object, View view) {
        Optional<Source> parents = parentSource(object);
        Optional<KubeObject> group =
                Optional.of(object).filter(self -> self.kind().equals(Kinds.GROUP));
        if (parents.isEmpty()) {
            // Its mode, pauses and policies were its owner's, so a part must not go on by itself.
            return Optional.of(new Lineage(object, group))
                    .filter(any -> object.label(Kinds.PART_LABEL).isEmpty());
        }
        return view.get(parents.get(), object.owner().orElseThrow().name())
                .filter(object::isOwnedBy)
                .flatMap(parent -> of(parent, view))
                .map(above -> new Lineage(above.root(), group.or(above::group)));
    }

    /** What an object says while {@link #of} is empty. */
    public static Step orphan(KubeObject object) {
        return isRoot(object)
                ? Step.blocked("Orphaned", object + " has lost its owner, so nothing is run; delete it")
                : Step.working("OwnerMissing", "the owner of " + object + " was not found, so nothing is run");
    }

    private static Optional<Source> parentSource(KubeObject object) {
        if (object.kind().equals(Kinds.OPERATION)) {
            return Optional.empty();
        }
        Source parents = object.kind().equals(Kinds.TASK) ? Kinds.GROUPS : Kinds.OPERATIONS;
        return object.owner()
                .filter(owner -> owner.kind().equals(parents.kind().name())
                        && owner.apiVersion().equals(parents.kind().apiVersion()))
                .map(owner -> parents);
    }

    public Controls controls() {
        return Controls.of(root);
    }

    public Optional<OperationSpec> operation() {
        return Optional.of(root)
                .filter(object -> object.kind().equals(Kinds.OPERATION))
                .map(OperationSpec::of);
    }

    public DrainPolicy drainPolicy(TaskSpec task) {
        return Optional.ofNullable(task.drain())
                .or(() -> operation().map(OperationSpec::drain))
                .orElse(DrainPolicy.DEFAULT);
    }

    /** The folder on each node under which this tree's backups are kept. */
    public String backups() {
        return "/var/lib/settle/backups/" + Names.unique(root.name(), root.uid());
    }
}
