package dev.settle.kubebench.model;

import dev.settle.cluster.Spelling;
import dev.settle.text.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/** Reading, summing up and printing measurements. */
public final class Numbers {
    private static final int SHOWN_DIGITS = 4;

    private Numbers() {}

    /**
     * A percentage as a fraction.
     *
     * @throws IllegalArgumentException if it is not one such as {@code 10%}
     */
    public static double fraction(String percentage) {
        return Optional.of(percentage)
                .filter(text -> text.endsWith("%"))
                .flatMap(text -> Decimals.parse(text.substring(0, text.length() - 1)))
                .filter(value -> value >= 0)
                .map(value -> value / 100)
                .orElseThrow(() ->
                        new IllegalArgumentException(Spelling.quote(percentage) + " is not a percentage such as 10%"));
    }

    /** Interpolates between the two nearest values. */
    public static double quantile(List<Double> values, double share) {
        List<Double> sorted = values.stream().sorted().toList();
        double position = share * (sorted.size() - 1);
        BigDecimal below = BigDecimal.valueOf(sorted.get((int) Math.floor(position)));
        BigDecimal gap =
                BigDecimal.valueOf(sorted.get((int) Math.ceil(position))).subtract(below);
        return below.add(gap.multiply(BigDecimal.valueOf(position - Math.floor(position))))
                .doubleValue();
    }

    /** In decimal, as the values were written, so that 0.1 and 0.2 make 0.3. */
    public static double sum(List<Double> values) {
        return values.stream()
                .map(BigDecimal::valueOf)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    /** Every digit, and never an exponent. */
    public static String exact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** For people: four significant digits, or all that stand before the point. */
    public static String brief(double value) {
        BigDecimal number = BigDecimal.valueOf(value);
        int digits = Math.max(SHOWN_DIGITS, number.precision() - number.scale());
        return number.round(new MathContext(digits)).stripTrailingZeros().toPlainString();
    }

    /** A fraction as a percentage, to a tenth. */
    public static String percent(double fraction) {
        return exact(Math.rint(fraction * 1000) / 10) + "%";
    }
}
