package dev.settle.reconcile;

import dev.settle.cluster.Kind;
import java.util.List;

/** Hears when the work of any feature starts or ends. */
public interface Subscriber {
    /**
     * The changes that record these transitions, given in order. The engine makes them before it stores the status
     * behind them, and asks again until none is left; so a crash can repeat a transition but cannot lose one. If the
     * server refuses a change, the work goes on without it.
     */
    List<Change> record(List<Transition> transitions, View view);

    /** What {@link #record} has to leave out, and why, for a warning. The same cause should give the same words. */
    default List<String> omissions(List<Transition> transitions, View view) {
        return List.of();
    }

    /**
     * The kind whose reconciler acts on what was recorded. A one-shot run also drives the objects of this kind in
     * the namespaces of its work, and gives them a short while after it. They never affect its exit code.
     */
    Kind kind();
}
