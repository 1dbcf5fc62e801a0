package dev.settle.reconcile.engine;

import java.util.List;

/**
 * How a one-shot run ended.
 *
 * @param reports the last one for each object or sync that was asked for, in that order
 * @param leftOver subscribers' objects that still had work when the run ended
 */
public record Ending(Cause cause, List<Report> reports, List<Report> leftOver) {
    public enum Cause {
        FINISHED,
        TIMED_OUT,
        INTERRUPTED
    }
}
