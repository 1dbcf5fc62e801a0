package dev.settle.cli.report;

import dev.settle.cli.Exit;
import java.time.Duration;
import java.util.List;

/**
 * What a command did.
 *
 * @param command its name, without arguments, which may hold secrets
 */
public record Account(String command, Exit exit, Duration took, List<Case> cases) {
    long count(Case.Verdict verdict) {
        return cases.stream().filter(each -> each.verdict() == verdict).count();
    }

    /** What an exit code means, in a few words. */
    public static String meaning(Exit exit) {
        return switch (exit) {
            case SETTLED -> "succeeded";
            case FAILED -> "failed";
            case BAD_INPUT -> "refused its input";
            case UNFINISHED -> "did not finish";
            case COULD_NOT_WORK -> "could not work";
            case DIFFERS -> "found a difference";
        };
    }
}
