package dev.settle.cli;

/** The exit codes. Scripts rely on them. */
public enum Exit {
    SETTLED(0),
    FAILED(1),
    /** Bad usage or input; nothing was changed. */
    BAD_INPUT(2),
    /** Timed out, interrupted, paused or waiting for a person. */
    UNFINISHED(3),
    /** The cluster is unreachable or forbids it, or settle went wrong. */
    COULD_NOT_WORK(4),
    /** A benchmark regressed, or a plan found changes. */
    DIFFERS(5);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }
}
