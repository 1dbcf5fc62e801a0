package dev.settle.operation.model;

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
        String first = items.stream().limit(LISTED).collect(Collectors.joining(", "));
        return items.size() <= LISTED ? first : first + " and " + (items.size() - LISTED) + " more";
    }

    public static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** An argument vector as one would type it. It is only ever shown. */
    public static String typed(List<String> argv) {
        return argv.stream()
                .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "))
                .replace("\n", "\\n");
    }

    public static String head(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
    }
}
