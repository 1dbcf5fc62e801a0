package dev.settle.text;

import java.util.Collection;
import java.util.stream.Collectors;

/** Pieces of messages for people. */
public final class Prose {
    private Prose() {}

    /** Such as "1 node" or "3 nodes". */
    public static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** The first few, and how many more there are. */
    public static String some(Collection<String> items, int shown) {
        String first = items.stream().limit(shown).collect(Collectors.joining(", "));
        return items.size() <= shown ? first : first + " and " + (items.size() - shown) + " more";
    }

    /** At most this many code points, and then an ellipsis if there were more. */
    public static String head(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
    }
}
