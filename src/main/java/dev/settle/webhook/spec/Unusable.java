package dev.settle.webhook.spec;

import dev.settle.cluster.Problem;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Webhook cannot send as it stands. The message holds no secret. */
public final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean missing;
    private final transient List<Problem> problems;

    private Unusable(boolean missing, List<Problem> problems, @Nullable Throwable cause) {
        super(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")), cause);
        this.missing = missing;
        this.problems = problems;
    }

    static Unusable invalid(String path, String message) {
        return new Unusable(false, List.of(new Problem(path, message)), null);
    }

    static Unusable invalid(String path, String message, Throwable cause) {
        return new Unusable(false, List.of(new Problem(path, message)), cause);
    }

    static Unusable missing(String path, String message) {
        return new Unusable(true, List.of(new Problem(path, message)), null);
    }

    public static void ifAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new Unusable(false, problems, null);
        }
    }

    /** Whether the spec may be right, and something that it names is not there. */
    public boolean isMissing() {
        return missing;
    }

    public List<Problem> problems() {
        return problems;
    }
}
