package dev.settle.executor.verdict;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.executor.model.Standing;
import dev.settle.text.Prose;

/**
 * How a run ended.
 *
 * @param reason one CamelCase word
 * @param error empty for a pass
 * @param details more fields of Testkube's ExecutionResult, such as {@code output} and {@code steps}
 */
public record Verdict(Standing standing, String reason, String error, ObjectNode details) {
    private static final int ERROR_CHARS = 2000;

    public static Verdict of(Standing standing, String reason, String error) {
        return new Verdict(standing, reason, error, Json.object());
    }

    public static Verdict failed(String reason, String error) {
        return of(Standing.FAILED, reason, error);
    }

    Verdict with(ObjectNode more) {
        return new Verdict(standing, reason, error, more);
    }

    /** Testkube's ExecutionResult. */
    public ObjectNode result() {
        return Json.object("status", standing.word(), "errorMessage", Prose.head(error, ERROR_CHARS))
                .setAll(details);
    }
}
