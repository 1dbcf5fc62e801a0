package dev.settle.job;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.View;
import java.util.Optional;

/**
 * One change at a time on a node. The lock is an annotation, so it is taken in the same guarded write that marks the
 * work as begun: set {@link #KEY} to {@link #heldBy} with {@code Change.mark}, and remove it at the end.
 */
public final class NodeLock {
    public static final String KEY = "settle.dev/lock";

    private NodeLock() {}

    /** The annotation's value for this holder, a cluster-scoped object. */
    public static String heldBy(KubeObject holder) {
        return Holder.of(holder).toString();
    }

    public static boolean isHeld(KubeObject node, KubeObject holder) {
        return node.annotation(KEY)
                .filter(value -> value.endsWith(holder.uid()))
                .isPresent();
    }

    /** Who else holds the node, such as {@code shim/spin}. A lock whose holder no longer exists counts as free. */
    public static Optional<String> blocker(KubeObject node, KubeObject wanting, View view) {
        return node.annotation(KEY).flatMap(value -> Holder.blocker(value, wanting, view));
    }
}
