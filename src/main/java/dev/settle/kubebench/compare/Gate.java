package dev.settle.kubebench.compare;

import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Metric.Better;
import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a comparison that come from the command line. They win over those in the results.
 *
 * @param tolerance for metrics that have none of their own
 * @param ignoredParameters may differ from the baseline's, as the version under test does
 */
public record Gate(List<Metric> rules, double tolerance, List<String> ignoredParameters, boolean anyHardware) {
    /** How one metric is judged. */
    record Rule(Better better, double tolerance) {}

    /**
     * @param flag {@code NAME} or {@code NAME=10%}
     * @throws IllegalArgumentException if it is neither
     */
    public static Metric rule(String flag, Better better) {
        int equals = flag.lastIndexOf('=');
        String tolerance = equals < 0 ? null : flag.substring(equals + 1);
        var unused = Optional.ofNullable(tolerance).map(Numbers::fraction);
        return new Metric(equals < 0 ? flag : flag.substring(0, equals), null, null, null, better, tolerance, null);
    }

    /** @param stated what the results say about the metric, the newer first */
    Optional<Rule> ruleFor(Row row, String metric, List<Series> stated) {
        List<Metric> asked =
                rules.stream().filter(rule -> row.isUnder(rule, metric)).toList();
        Optional<Better> better =
                first(asked.stream().map(Metric::better), stated.stream().map(Series::better));
        Optional<String> own =
                first(asked.stream().map(Metric::tolerance), stated.stream().map(Series::tolerance));
        return better.map(way -> new Rule(way, own.map(Numbers::fraction).orElse(tolerance)));
    }

    private static <T> Optional<T> first(Stream<@Nullable T> preferred, Stream<@Nullable T> others) {
        return Stream.concat(preferred, others).flatMap(Stream::ofNullable).findFirst();
    }

    Map<String, String> comparable(Map<String, String> parameters) {
        Map<String, String> kept = new TreeMap<>(parameters);
        ignoredParameters.forEach(kept::remove);
        return kept;
    }
}
