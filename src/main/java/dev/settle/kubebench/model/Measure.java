package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Spelling;
import dev.settle.job.JobState;
import dev.settle.job.PodLog;
import dev.settle.job.Simulated;
import dev.settle.reconcile.View;
import dev.settle.text.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Takes the numbers out of a pod: from its result.json, and from patterns over its log. */
public final class Measure {
    private static final int LOG_LINES = 100_000;
    private static final int LOG_CHARS = 1 << 20;
    private static final int MOST_VALUES = 200;
    private static final int NAME_CHARS = 120;
    private static final int INFO_CHARS = 200;

    private final Map<String, Double> metrics = new TreeMap<>();
    private final Map<String, String> info = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();

    private Measure() {}

    /** The part of a log that is searched. */
    public static PodLog log(KubeObject pod, String container) {
        return new PodLog(pod.ref(), pod.uid(), container, LOG_LINES, LOG_CHARS);
    }

    /** @param containers the statuses of those of the pod's containers that are the user's */
    public static Findings of(KubeObject pod, List<JsonNode> containers, List<Metric> rules, View view) {
        Measure measure = new Measure();
        boolean simulated = Simulated.marks(pod);
        for (JsonNode container : simulated ? List.<JsonNode>of() : containers) {
            measure.readTermination(container.at("/state/terminated"));
            if (rules.stream().anyMatch(rule -> rule.pattern() != null)
                    && !container.at("/state").has("waiting")) {
                measure.search(ResultLog.read(log(pod, container.path("name").asText()), pod, view), rules);
            }
        }
        String node = pod.text("/spec/nodeName");
        List<String> images = containers.stream().map(Measure::image).distinct().toList();
        return new Findings(
                measure.metrics,
                measure.info,
                node.isEmpty() ? List.of() : List.of(node),
                images,
                measure.notes,
                simulated);
    }

    /** The content of a result.json. */
    public static Findings ofResult(String json) {
        Measure measure = new Measure();
        measure.readResult(json);
        return new Findings(measure.metrics, measure.info, List.of(), List.of(), measure.notes, false);
    }

    /** Why a user's container failed. Its termination message is its result, and would explain nothing. */
    public static String explain(JobState.Failed failure) {
        if (!failure.reason().equals("Error") || failure.exitCode().isEmpty()) {
            return failure.explain();
        }
        String exit = "container " + failure.container() + " exited with code "
                + failure.exitCode().getAsInt();
        return new JobState.Failed(failure.reason(), exit, failure.container(), failure.exitCode(), failure.log())
                .explain();
    }

    private static String image(JsonNode container) {
        String image = container.path("image").asText();
        String id = container.path("imageID").asText();
        int digest = id.indexOf("sha256:");
        return digest < 0 || image.contains("sha256:") ? image : image + "@" + id.substring(digest);
    }

    private void readTermination(JsonNode end) {
        String message = end.path("message").asText();
        String result = Termination.decode(message).get(Termination.RESULT);
        if (Termination.isFull(message)) {
            notes.add("result.json is 4 KiB or more; make it smaller, or give the job a shared experimentVolume");
        } else if (result != null
                && (end.path("exitCode").asInt() == 0 || result.stripLeading().startsWith("{"))) {
            // The message of a failed container may be the runtime's own.
            readResult(result);
        }
    }

    private void readResult(String json) {
        JsonNode result;
        try {
            result = Json.parse(json);
        } catch (IllegalArgumentException e) {
            notes.add("result.json is " + StringUtils.abbreviate(e.getMessage(), INFO_CHARS));
            return;
        }
        if (result.isObject()) {
            flatten("", result);
        } else {
            notes.add("result.json is not a JSON object");
        }
    }

    private void flatten(String prefix, JsonNode object) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            String name = prefix + field.getKey();
            JsonNode value = field.getValue();
            if (metrics.size() + info.size() >= MOST_VALUES || name.length() > NAME_CHARS) {
                String note =
                        "result.json has more than " + MOST_VALUES + " values, or a very long name; some are left out";
                if (!notes.contains(note)) {
                    notes.add(note);
                }
            } else if (value.isObject()) {
                flatten(name + ".", value);
            } else if (value.isValueNode() && !value.isNull()) {
                // Kubebench's own post-processors write their numbers as strings.
                Decimals.parse(value.asText())
                        .ifPresentOrElse(
                                number -> metrics.put(name, number),
                                () -> info.put(name, StringUtils.abbreviate(value.asText(), INFO_CHARS)));
            }
        }
    }

    private void search(String log, List<Metric> rules) {
        for (Metric rule : rules) {
            try {
                Optional<String> match =
                        Optional.ofNullable(rule.pattern()).flatMap(pattern -> LogPattern.last(pattern, log));
                Optional<Double> number = match.flatMap(Decimals::parse);
                number.ifPresent(value -> metrics.put(rule.name(), value));
                if (match.isPresent() && number.isEmpty()) {
                    notes.add("the pattern of " + rule.name() + " matched " + Spelling.quote(match.get())
                            + ", which is not a number");
                }
            } catch (IllegalArgumentException e) {
                notes.add("the pattern of " + rule.name() + " " + e.getMessage());
            }
        }
    }
}
