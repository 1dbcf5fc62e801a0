package dev.settle.operation.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an agent says when its command has succeeded.
 *
 * @param version what the command installed or applied, for the driver to look for
 * @param restarted the static pods that must come back carrying {@link #RESTART_MARK}
 */
public record Report(
        String message, @Nullable String output, @Nullable String version, List<String> restarted, boolean simulated) {

    /** An annotation of a static pod, whose value names the command that restarted it. */
    public static final String RESTART_MARK = "settle.dev/restarted-for";

    /** From an agent that was only to attach, and found nothing to attach to. */
    public static final Report NOT_BEGUN = of("no agent has begun this command");

    public static Report of(String message) {
        return new Report(message, null, null, List.of(), false);
    }

    public static Report of(String message, Optional<Version> version) {
        return new Report(message, null, version.map(Version::toString).orElse(null), List.of(), false);
    }

    public Report asSimulated() {
        return new Report(message, output, version, restarted, true);
    }
}
