package dev.settle.job;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Optional;

/**
 * The right to disturb a control-plane node. One Lease stands for all of them, so that two pieces of work cannot each
 * take down a different one. Its holder still works on one node at a time.
 */
public final class ControlPlaneTurn {
    private static final String NAME = "settle-control-plane";
    private static final Source TURN = Source.of(Kind.LEASE).where("metadata.name=" + NAME);

    private final KubeObject wanting;
    private final View view;

    public ControlPlaneTurn(KubeObject wanting, View view) {
        this.wanting = wanting;
        this.view = view;
    }

    public static boolean isControlPlane(KubeObject node) {
        return node.label("node-role.kubernetes.io/control-plane").isPresent()
                || node.label("node-role.kubernetes.io/master").isPresent();
    }

    /** Who else has the turn. */
    public Optional<String> blocker() {
        return lease().flatMap(lease -> Holder.blocker(lease.text("/spec/holderIdentity"), wanting, view));
    }

    /** When there is no blocker: put these first in a {@link Change.InOrder}. None if the turn is already ours. */
    public List<Change> take() {
        Optional<KubeObject> lease = lease();
        if (lease.filter(this::isOurs).isPresent()) {
            return List.of();
        }
        Object spec = Json.object("holderIdentity", NodeLock.heldBy(wanting));
        return List.of(lease.<Change>map(stale -> Change.patch(stale, Json.object("spec", spec)))
                .orElseGet(() ->
                        Change.create(KubeObject.of(Kind.LEASE.ref(view.systemNamespace(), NAME), "spec", spec))));
    }

    /** None if the turn is not ours. */
    public List<Change> release() {
        return lease().filter(this::isOurs).<Change>map(lease -> new Change.Delete(lease, true)).stream()
                .toList();
    }

    private boolean isOurs(KubeObject lease) {
        return lease.text("/spec/holderIdentity").equals(NodeLock.heldBy(wanting));
    }

    private Optional<KubeObject> lease() {
        return view.get(TURN.in(view.systemNamespace()), NAME);
    }
}
