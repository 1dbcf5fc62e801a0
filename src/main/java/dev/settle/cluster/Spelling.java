package dev.settle.cluster;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggestions for a name that is not valid. */
public final class Spelling {
    private static final int LISTED = 12;
    private static final int QUOTED = 80;

    private Spelling() {}

    /** The valid name that the given one most likely misspells. */
    public static Optional<String> nearest(String given, Collection<String> valid) {
        return nearest(given, valid, Math.min(Math.max(2, given.length() / 3), 5));
    }

    /** The nearest valid name that is at most so many letters away, whatever their case. */
    public static Optional<String> nearest(String given, Collection<String> valid, int mostEdits) {
        int fewest = mostEdits + 1;
        LevenshteinDistance distance = new LevenshteinDistance(fewest);
        String lower = given.toLowerCase(Locale.ROOT);
        String nearest = null;
        for (String name : valid) {
            int edits = distance.apply(lower, name.toLowerCase(Locale.ROOT));
            if (edits >= 0 && edits < fewest && edits < Math.max(name.length(), given.length())) {
                fewest = edits;
                nearest = name;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** The end of a complaint: {@code ; did you mean "x"?}, or else the valid names if they are few. */
    public static String hint(String given, Collection<String> valid) {
        return nearest(given, valid)
                .map(name -> "; did you mean \"" + name + "\"?")
                .orElse(
                        valid.isEmpty() || valid.size() > LISTED
                                ? ""
                                : "; expected one of: " + String.join(", ", valid));
    }

    /** The user's text in quotes, cut to a length that suits a message. */
    public static String quote(String text) {
        return Json.text(text.length() > QUOTED ? text.substring(0, QUOTED) + "..." : text);
    }
}
