package dev.settle.cli.report;

/**
 * One line of a report.
 *
 * @param group what it belongs to, such as a kind; JUnit's class name
 * @param reason one word
 * @param message its first line is the headline
 */
public record Case(String group, String name, Verdict verdict, String reason, String message) {
    public enum Verdict {
        FAILED,
        /** Whether it would pass is not known. */
        UNFINISHED,
        /** Only planned or simulated. */
        SKIPPED,
        PASSED
    }

    String headline() {
        return message.lines().findFirst().orElse("");
    }

    /** Whether it shows as red. */
    public boolean isBad() {
        return verdict == Verdict.FAILED || verdict == Verdict.UNFINISHED;
    }
}
