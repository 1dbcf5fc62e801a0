package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import java.time.Instant;

/**
 * A piece of work started or ended.
 *
 * @param id the same whenever this transition is told again, as it may be after a crash
 * @param feature the name of the feature that did the work
 * @param object with the status that goes with the transition
 */
public record Transition(
        String id, String feature, Phase phase, KubeObject object, String reason, String message, Instant time) {

    public enum Phase {
        STARTED,
        SUCCEEDED,
        FAILED
    }
}
