package dev.settle.operation.model;

/** For display. Decisions use the fields that it is derived from. */
public enum Phase {
    Pending,
    Running,
    Paused,
    Succeeded,
    Failed,
    Deleted
}
