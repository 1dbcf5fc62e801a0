package dev.settle.kubebench.compare;

import java.util.List;

/**
 * A run held against a baseline.
 *
 * @param passed false if a metric regressed or is missing
 * @param notes what was not compared
 */
public record Comparison(boolean passed, List<Difference> differences, List<String> notes) {
    public static final List<String> HEADERS =
            List.of("BENCHMARK", "PARAMETERS", "METRIC", "BASELINE", "NOW", "CHANGE", "VERDICT", "NOTE");
}
