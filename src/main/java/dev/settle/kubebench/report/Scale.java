package dev.settle.kubebench.report;

import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.results.Series;
import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** An axis with round ticks. It includes zero, so that a small difference looks small. */
record Scale(double low, double high, double step) {
    private static final int TICKS = 4;

    static Scale over(Collection<Series> series) {
        double low = Math.min(0, series.stream().mapToDouble(Series::min).min().orElse(0));
        double high = Math.max(0, series.stream().mapToDouble(Series::max).max().orElse(0));
        double rough = (high == low ? 1 : high - low) / TICKS;
        double magnitude = Math.pow(10, Math.floor(Math.log10(rough)));
        double step = magnitude
                * DoubleStream.of(1, 2, 2.5, 5)
                        .filter(factor -> factor * magnitude >= rough)
                        .findFirst()
                        .orElse(10);
        double first = Math.floor(low / step) * step;
        return new Scale(first, Math.max(first + step, Math.ceil(high / step) * step), step);
    }

    List<Double> ticks() {
        return IntStream.rangeClosed(0, (int) Math.round((high - low) / step))
                .mapToObj(i -> low + i * step)
                .toList();
    }

    /** Where a value lies between two coordinates. */
    double place(double value, double from, double to) {
        return from + (value - low) / (high - low) * (to - from);
    }

    /** Short enough for an axis, whatever the size. */
    static String label(double value) {
        List<String> prefixes = List.of("", "k", "M", "G", "T");
        int power =
                Math.abs(value) < 10_000 ? 0 : Math.min(prefixes.size() - 1, (int) (Math.log10(Math.abs(value)) / 3));
        return StringUtils.abbreviate(Numbers.brief(value / Math.pow(1000, power)), 10) + prefixes.get(power);
    }
}
