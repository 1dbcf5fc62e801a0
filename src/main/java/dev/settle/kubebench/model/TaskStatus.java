package dev.settle.kubebench.model;

import dev.settle.cluster.Json;
import dev.settle.text.Prose;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * How one task, or one of the closing steps, stands.
 *
 * @param hardware a description of each kind of node that it ran on; empty if nodes may not be read
 * @param outputs its output parameters by name
 * @param copies for a resource task, each object that was awaited
 */
public record TaskStatus(
        String name,
        Verdict verdict,
        @Nullable String reason,
        @Nullable String message,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Findings findings,
        List<String> hardware,
        Map<String, String> outputs,
        List<CopyResult> copies) {

    private static final int MESSAGE_CHARS = 2500;
    private static final int KEPT_WHEN_TIGHT = 5;

    public static TaskStatus of(String name, Verdict verdict, @Nullable Instant startedAt) {
        return new TaskStatus(name, verdict, null, null, startedAt, null, null, List.of(), Map.of(), List.of());
    }

    public Findings found() {
        return findings == null ? Findings.NONE : findings;
    }

    public TaskStatus ended(Verdict end, @Nullable String why, @Nullable String detail, Instant time) {
        String cut = StringUtils.abbreviate(detail, MESSAGE_CHARS);
        return new TaskStatus(name, end, why, cut, startedAt, time, findings, hardware, outputs, copies);
    }

    public TaskStatus finding(Findings found, List<String> machines, List<CopyResult> perCopy) {
        return new TaskStatus(name, verdict, reason, message, startedAt, finishedAt, found, machines, outputs, perCopy);
    }

    public TaskStatus giving(Map<String, String> values) {
        return new TaskStatus(
                name, verdict, reason, message, startedAt, finishedAt, findings, hardware, values, copies);
    }

    /**
     * Drops detail, the least useful first, until it fits its share of the status. It says what it dropped. Outputs do
     * not count, since later tasks need them.
     */
    public TaskStatus within(int bytes) {
        if (size() <= bytes) {
            return this;
        }
        TaskStatus smaller = withMessageWithin(bytes / 2).withCopiesWithin(bytes);
        Findings found = found();
        for (int count = found.metrics().size(); smaller.size() > bytes && count > 0; count /= 2) {
            smaller =
                    smaller.finding(keeping(count, few(found.nodes()), few(found.images())), few(hardware), List.of());
        }
        return smaller.size() > bytes
                ? smaller.finding(keeping(0, List.of(), List.of()), List.of(), List.of())
                : smaller;
    }

    private TaskStatus withMessageWithin(int bytes) {
        String cut = message;
        while (cut != null && Json.size(cut) > bytes) {
            cut = Prose.head(cut, cut.length() / 4);
        }
        return new TaskStatus(name, verdict, reason, cut, startedAt, finishedAt, findings, hardware, outputs, copies);
    }

    private TaskStatus withCopiesWithin(int bytes) {
        List<CopyResult> kept = copies.stream()
                .sorted(Comparator.comparing(copy -> !copy.verdict().isFailure()))
                .toList();
        TaskStatus smaller = this;
        while (!kept.isEmpty() && smaller.size() > bytes) {
            kept = kept.subList(0, kept.size() / 2);
            smaller = finding(
                    found().noting("only " + kept.size() + " of " + copies.size() + " copies are listed"),
                    hardware,
                    kept);
        }
        return smaller;
    }

    private Findings keeping(int count, List<String> nodes, List<String> images) {
        Map<String, Double> all = found().metrics();
        Map<String, Double> some = new TreeMap<>();
        all.entrySet().stream().limit(count).forEach(metric -> some.put(metric.getKey(), metric.getValue()));
        String note = "to fit the status, " + count + " of " + all.size() + " metrics and no details are kept";
        return new Findings(some, Map.of(), nodes, images, List.of(note), found().simulated());
    }

    private static List<String> few(List<String> all) {
        return all.stream().limit(KEPT_WHEN_TIGHT).toList();
    }

    private int size() {
        return Json.size(giving(Map.of()));
    }
}
