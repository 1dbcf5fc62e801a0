package dev.settle.operation.agent;

import dev.settle.host.Host;
import dev.settle.operation.model.Words;
import dev.settle.text.Prose;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Why a command failed, as the text of a termination message: a sentence, and then the end of the output. */
public record Failure(
        String message,
        @Nullable Integer exitCode,
        @Nullable String output) {
    /** With the sentence, this fits a termination message. */
    private static final int OUTPUT_BYTES = 2000;

    private static final Pattern EXIT_CODE = Pattern.compile(" exited with code (\\d{1,3})$");

    static IOException of(List<String> argv, Host.Output output) {
        return of(argv, "exited with code " + output.exitCode(), output.text());
    }

    static IOException of(List<String> argv, String what, String output) {
        return new IOException(("`" + Prose.head(Words.typed(argv), 200) + "` " + what + "\n" + tail(output)).strip());
    }

    /** The last lines, without control characters, which JSON would make six times as long. */
    static String tail(String output) {
        return tail(output, OUTPUT_BYTES);
    }

    static String tail(String output, int limit) {
        byte[] bytes = output.replaceAll("[\\p{Cntrl}&&[^\\n\\t]]", "").strip().getBytes(StandardCharsets.UTF_8);
        int start = Math.max(0, bytes.length - limit);
        String end = new String(bytes, start, bytes.length - start, StandardCharsets.UTF_8);
        return start == 0 ? end : end.substring(end.indexOf('\n') + 1);
    }

    public static Failure parse(String text) {
        String[] parts = text.split("\n", 2);
        Matcher code = EXIT_CODE.matcher(parts[0]);
        return new Failure(
                parts[0], code.find() ? Integer.valueOf(code.group(1)) : null, parts.length > 1 ? parts[1] : null);
    }
}
