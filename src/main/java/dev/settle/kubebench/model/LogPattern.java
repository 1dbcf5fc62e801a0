package dev.settle.kubebench.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A user's regular expression over a log. It runs in the shared controller, so its effort is bounded. */
public final class LogPattern {
    private static final long MOST_READS = 100_000_000;
    private static final String TOO_COSTLY = "takes too long on this log; make it simpler";

    private LogPattern() {}

    /** @throws IllegalArgumentException if it is not a regular expression with a group */
    public static Pattern compile(String pattern) {
        try {
            Pattern compiled = Pattern.compile(pattern, Pattern.MULTILINE);
            if (compiled.matcher("").groupCount() == 0) {
                throw new IllegalArgumentException("needs a group around the number, as in took ([0-9.]+)s");
            }
            return compiled;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("is not a regular expression: " + e.getDescription(), e);
        }
    }

    /**
     * The first group of the last match.
     *
     * @throws IllegalArgumentException if the search is given up
     */
    static Optional<String> last(String pattern, String log) {
        Matcher matcher = compile(pattern).matcher(new Metered(log));
        String last = null;
        try {
            while (matcher.find()) {
                last = matcher.group(1);
            }
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException(TOO_COSTLY, e);
        }
        return Optional.ofNullable(last);
    }

    private static final class Metered implements CharSequence {
        private final String text;
        private long reads;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++reads > MOST_READS) {
                throw new IllegalArgumentException(TOO_COSTLY);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
