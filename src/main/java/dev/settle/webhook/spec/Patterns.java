package dev.settle.webhook.spec;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Optional;

/** Parameters' patterns, which are RE2: matching takes time in proportion to the text. */
final class Patterns {
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_REPEATS = 100_000;
    private static final Pattern REPEAT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,4}),?\\}");

    private Patterns() {}

    static Optional<String> flaw(String pattern) {
        if (pattern.length() > MAX_LENGTH || repeats(pattern) > MAX_REPEATS) {
            return Optional.of("the pattern is too long, or repeats groups too often");
        }
        try {
            Pattern.compile(pattern);
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of("not an RE2 expression: " + e.getDescription());
        }
    }

    /** At least the number of copies that RE2/J would make: unlike Go, it sets no limit on nested repeats. */
    private static double repeats(String pattern) {
        double ofGroups = 1;
        double ofOneCharacter = 1;
        for (Matcher repeat = REPEAT.matcher(pattern); repeat.find(); ) {
            int count = Math.max(1, Integer.parseInt(repeat.group(2)));
            if (repeat.group(1).isEmpty()) {
                ofOneCharacter = Math.max(ofOneCharacter, count);
            } else {
                ofGroups *= count;
            }
        }
        return ofGroups * Math.max(ofOneCharacter, pattern.length());
    }

    static boolean isFound(String pattern, String value) {
        return Pattern.compile(pattern).matcher(value).find();
    }
}
