package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How one awaited object of a resource task ended.
 *
 * @param object as kubectl names it
 * @param copy from 1
 */
public record CopyResult(String object, int copy, Verdict verdict, String message, Findings findings) {
    private static final String MARK = "settle-result ";

    /** The agent logs this as each object ends, so that what was measured survives the agent being stopped. */
    public String logLine() {
        return MARK + Json.text(this);
    }

    /** The results in an agent's log. */
    public static List<CopyResult> in(String log) {
        return log.lines()
                .filter(line -> line.startsWith(MARK))
                .flatMap(line -> parse(line.substring(MARK.length())).stream())
                .sorted(Comparator.comparingInt(CopyResult::copy))
                .toList();
    }

    /**
     * The findings of a task. A copy that was cut short counts only if none finished. A figure that lacks some of the
     * expected copies says so, and a sum, which would be plainly wrong, is left out.
     */
    public static Findings combine(List<CopyResult> all, int expected, List<Metric> rules) {
        List<CopyResult> finished =
                all.stream().filter(copy -> copy.verdict() == Verdict.Succeeded).toList();
        List<CopyResult> counted = finished.isEmpty() ? all : finished;
        Findings found =
                Findings.combine(counted.stream().map(CopyResult::findings).toList(), rules);
        for (String metric : List.copyOf(found.metrics().keySet())) {
            long reporting = counted.stream()
                    .filter(copy -> copy.findings().metrics().containsKey(metric))
                    .map(CopyResult::copy)
                    .distinct()
                    .count();
            if (reporting < expected) {
                boolean summed = Findings.combining(metric, rules) == Metric.Combine.SUM;
                found = (summed ? found.without(metric) : found)
                        .noting("only " + reporting + " of " + expected + " copies gave " + metric
                                + (summed ? ", so it has no sum" : ""));
            }
        }
        return found;
    }

    private static Optional<CopyResult> parse(String json) {
        try {
            JsonNode tree = Json.parse(json);
            return Schema.check(tree, CopyResult.class, "").isEmpty()
                    ? Optional.of(Json.bind(tree, CopyResult.class))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            // The last line of a killed agent may be cut.
            return Optional.empty();
        }
    }
}
