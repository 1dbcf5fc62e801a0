package dev.settle.text;

import java.util.Optional;
import java.util.regex.Pattern;

/** Numbers as people and programs write them, without the other forms that Java reads, such as NaN. */
public final class Decimals {
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,3})?");
    /** Sums and differences of values below this stay finite. */
    private static final double LARGEST = 1e300;

    private Decimals() {}

    /** Empty unless the text is one finite decimal number. */
    public static Optional<Double> parse(String text) {
        return Optional.of(text.strip())
                .filter(DECIMAL.asMatchPredicate())
                .map(Double::valueOf)
                .filter(value -> Math.abs(value) < LARGEST);
    }
}
