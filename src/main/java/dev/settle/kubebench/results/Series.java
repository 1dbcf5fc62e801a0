package dev.settle.kubebench.results;

import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One metric over the repeats of one set of parameters.
 *
 * @param spread the interquartile range
 * @param samples one for each repeat, in order
 */
public record Series(
        double median,
        double min,
        double max,
        double spread,
        List<Double> samples,
        @Nullable String unit,
        Metric.@Nullable Better better,
        @Nullable String tolerance) {

    /** @param samples at least one */
    public static Series of(List<Double> samples, Optional<Metric> rule) {
        return new Series(
                Numbers.quantile(samples, 0.5),
                Collections.min(samples),
                Collections.max(samples),
                Numbers.sum(List.of(Numbers.quantile(samples, 0.75), -Numbers.quantile(samples, 0.25))),
                samples,
                rule.map(Metric::unit).orElse(null),
                rule.map(Metric::better).orElse(null),
                rule.map(Metric::tolerance).orElse(null));
    }

    /** How far chance alone may have moved the median: the notch of a box plot. Zero for a single sample. */
    public double noise() {
        return 1.58 * spread / Math.sqrt(Math.max(1, samples.size()));
    }

    /** Whether every repeat of one lies beyond every repeat of the other, with too many of each for that to be chance. */
    public boolean standsApartFrom(Series other) {
        return Math.min(samples.size(), other.samples.size()) >= 3 && (min > other.max || max < other.min);
    }

    /** The median with its unit, and after repeats the half of the spread that lies on each side of it. */
    public String describe() {
        String either = samples.size() < 2
                ? ""
                : " ±" + (median == 0 ? Numbers.brief(spread / 2) : Numbers.percent(spread / 2 / Math.abs(median)));
        return Numbers.brief(median) + (unit == null ? "" : " " + unit) + either;
    }
}
