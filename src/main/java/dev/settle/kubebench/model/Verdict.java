package dev.settle.kubebench.model;

/** How a task, or one workload of it, stands. */
public enum Verdict {
    Pending,
    Running,
    Succeeded,
    Failed,
    Timeout,
    /** Cut short because something else ended the job. */
    Stopped,
    /** Never started, because the job ended first. */
    Skipped;

    public boolean isOver() {
        return this != Pending && this != Running;
    }

    public boolean isFailure() {
        return this == Failed || this == Timeout;
    }
}
