package dev.settle.operation.model;

import dev.settle.text.Prose;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Text for people, of bounded length. */
public final class Words {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
    private static final int LISTED = 10;

    private Words() {}

    /** The first few, and how many more there are. */
    public static String some(Collection<String> items) {
        return Prose.some(items, LISTED);
    }

    /** An argument vector as one would type it. It is only ever shown. */
    public static String typed(List<String> argv) {
        return argv.stream()
                .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "))
                .replace("\n", "\\n");
    }
}
