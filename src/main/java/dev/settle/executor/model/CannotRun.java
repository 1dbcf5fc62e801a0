package dev.settle.executor.model;

import dev.settle.cluster.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** A test cannot be turned into a Job. The message says why, and what to do. */
public final class CannotRun extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    /** @param reason one CamelCase word */
    public CannotRun(String reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Throws unless there are no problems. */
    public static void unlessSound(String what, List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new CannotRun(
                    "Invalid",
                    problems.stream().map(Problem::toString).collect(Collectors.joining("; ", what + ": ", "")));
        }
    }

    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return Text.first(super.getMessage());
    }
}
