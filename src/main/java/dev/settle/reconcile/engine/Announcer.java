package dev.settle.reconcile.engine;

import dev.settle.cluster.ApiException;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Subscriber;
import dev.settle.reconcile.Transition;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Has each subscriber record transitions before whatever caused them is stored. */
record Announcer(Engine engine, List<Subscriber> subscribers) {
    private static final int ROUNDS = 20;

    /** @throws ApiException of a transient kind if they are not recorded yet, so that the pass is made again */
    void tell(List<Transition> transitions, PassView view, BooleanSupplier mayWrite) {
        if (transitions.isEmpty()) {
            return;
        }
        for (Subscriber subscriber : subscribers) {
            try {
                tell(subscriber, transitions, view, mayWrite);
            } catch (RuntimeException e) {
                if (e instanceof ApiException away && away.isTransient()) {
                    throw away;
                }
                engine.observer.skipped("telling " + subscriber.kind().plural() + " of "
                        + transitions.get(0).object() + ": " + e.getMessage());
            }
        }
    }

    private void tell(Subscriber subscriber, List<Transition> transitions, PassView view, BooleanSupplier mayWrite) {
        for (int round = 0; round < ROUNDS && mayWrite.getAsBoolean(); round++) {
            List<Change> changes = subscriber.record(transitions, view);
            if (changes.isEmpty()) {
                subscriber.omissions(transitions, view).forEach(engine.observer::skipped);
                return;
            }
            Memory memory = new Memory();
            new Applier(engine, memory, view, mayWrite, () -> {}).apply(changes);
            Optional<ApiException> refusal = memory.setbacks.values().stream()
                    .flatMap(setback -> setback.refusal().stream())
                    .findFirst();
            if (refusal.isPresent()) {
                throw new ApiException(422, refusal.get().getMessage());
            }
        }
        throw new ApiException(
                429, "could not yet record an event for " + subscriber.kind().plural());
    }
}
