package dev.settle.reconcile.engine;

import java.time.Duration;

/** Where the engine's news goes: a terminal, logs, metrics. Called from many threads. */
public interface Observer {
    void passed(Report report, Duration took);

    /** The exception behind a report of a fault. */
    default void faulted(Report report, Throwable cause) {}

    /** Something optional could not be done, and the work went on without it. */
    default void skipped(String what) {}
}
