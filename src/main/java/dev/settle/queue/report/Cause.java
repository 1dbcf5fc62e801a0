package dev.settle.queue.report;

import dev.settle.queue.model.Quantities;
import org.jspecify.annotations.Nullable;

/**
 * One reason why something waits.
 *
 * @param reason one CamelCase word, for scripts
 * @param needs in cores, bytes or pieces; present, with the resource and what there is, if the cause is an amount
 */
public record Cause(
        String reason,
        String message,
        @Nullable String resource,
        @Nullable Number needs,
        @Nullable Number available) {
    static Cause of(String reason, String message) {
        return new Cause(reason, message, null, null, null);
    }

    static Cause of(String reason, String resource, long needs, long available, String message) {
        return new Cause(
                reason, message, resource, Quantities.plain(resource, needs), Quantities.plain(resource, available));
    }
}
