package dev.settle.kubebench.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What was measured, and on what.
 *
 * @param info the values of result.json that are not numbers
 * @param images with their digests, where the node reports one
 * @param notes why something that was expected is not here
 * @param simulated whether the sandbox stood in for a container, so that nothing was measured
 */
public record Findings(
        Map<String, Double> metrics,
        Map<String, String> info,
        List<String> nodes,
        List<String> images,
        List<String> notes,
        boolean simulated) {

    public static final Findings NONE = new Findings(Map.of(), Map.of(), List.of(), List.of(), List.of(), false);
    public static final Findings SIMULATED = new Findings(Map.of(), Map.of(), List.of(), List.of(), List.of(), true);

    private static final int MOST_NOTES = 5;

    /** The findings of several pods or copies as one. */
    public static Findings combine(List<Findings> parts, List<Metric> rules) {
        Map<String, List<Double>> values = new TreeMap<>();
        Map<String, String> info = new TreeMap<>();
        for (Findings part : parts) {
            part.metrics()
                    .forEach((name, value) -> values.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(value));
            part.info().forEach(info::putIfAbsent);
        }
        Map<String, Double> metrics = new TreeMap<>();
        values.forEach((name, all) -> metrics.put(name, combining(name, rules).of(all)));
        return new Findings(
                metrics,
                info,
                union(parts, Findings::nodes),
                union(parts, Findings::images),
                union(parts, Findings::notes).stream().limit(MOST_NOTES).toList(),
                parts.stream().anyMatch(Findings::simulated));
    }

    static Metric.Combine combining(String name, List<Metric> rules) {
        return rules.stream()
                .filter(rule -> rule.name().equals(name))
                .flatMap(rule -> Stream.ofNullable(rule.combine()))
                .findFirst()
                .orElse(Metric.Combine.MEDIAN);
    }

    /** Sorted, and each once. */
    public static <T> List<String> union(List<T> parts, Function<T, List<String>> values) {
        return parts.stream()
                .flatMap(part -> values.apply(part).stream())
                .distinct()
                .sorted()
                .toList();
    }

    Findings without(String metric) {
        Map<String, Double> rest = new TreeMap<>(metrics);
        rest.remove(metric);
        return new Findings(rest, info, nodes, images, notes, simulated);
    }

    public Findings noting(String note) {
        return new Findings(
                metrics,
                info,
                nodes,
                images,
                Stream.concat(notes.stream(), Stream.of(note)).toList(),
                simulated);
    }
}
