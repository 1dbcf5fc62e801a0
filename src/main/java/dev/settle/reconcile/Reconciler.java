package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import java.util.List;

/** Decides what to do about objects of one kind. It holds no state, and acts only through the step it returns. */
public interface Reconciler {
    Definition definition();

    /**
     * Decides the next step. The engine calls this again after the step's changes are made, and whenever anything
     * that was read through the view changes. It may stop at any write and start again, in another process.
     *
     * <p>The object has passed {@link #check}, unless it is terminating.
     */
    Step reconcile(KubeObject object, View view);

    /** Everything that is wrong with an object that fits the schema, as far as can be told without a cluster. */
    default List<Problem> check(KubeObject object) {
        return List.of();
    }

    /** Whether the work that is left will run settle's own image. Asked before anything is changed. */
    default boolean needsAgent(KubeObject object, View view) {
        return false;
    }

    /** For a kind that runs once: whether work that has begun can go on under this other spec. */
    default boolean canAbsorb(KubeObject stored, KubeObject wanted) {
        return false;
    }

    /**
     * What would happen, a line for each thing, for {@code plan}. The object may not be stored yet.
     *
     * @throws dev.settle.cluster.BadInputException if this cluster makes the spec impossible
     */
    default List<String> preview(KubeObject object, View view) {
        return reconcile(object, view).changes().stream().map(Change::describe).toList();
    }
}
