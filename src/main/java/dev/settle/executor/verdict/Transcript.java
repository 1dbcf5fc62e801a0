package dev.settle.executor.verdict;

import dev.settle.text.Tail;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * What a test's container printed.
 *
 * @param output its end, with secrets hidden
 * @param deciding the line of a runner that says most about the verdict
 * @param trouble why the log could not be read; empty if it was
 */
public record Transcript(String output, RunnerLine deciding, Mask mask, String trouble) {
    public static final int OUTPUT_CHARS = 16 * 1024;

    public static Transcript of(Stream<String> log, boolean runner, Mask mask) {
        Tail tail = new Tail(OUTPUT_CHARS);
        RunnerLine deciding = RunnerLine.of("", false);
        for (Iterator<String> lines = log.iterator(); lines.hasNext(); ) {
            RunnerLine line = RunnerLine.of(lines.next(), runner);
            deciding = deciding.or(line);
            line.shown().ifPresent(text -> tail.append(mask.hide(text)).append("\n"));
        }
        String output = mask.unread().isEmpty()
                ? tail.text()
                : "(not kept: it may hold values of Secrets that are gone or may not be read: "
                        + String.join(", ", mask.unread()) + ")";
        return new Transcript(output, deciding, mask, "");
    }

    public static Transcript unreadable(Mask mask, String why) {
        return new Transcript("", RunnerLine.of("", false), mask, why);
    }

    /** Text that the test wrote, made safe to keep. */
    String safe(String text, String otherwise) {
        return text.isEmpty() || !mask.unread().isEmpty() ? otherwise : mask.hide(text);
    }
}
