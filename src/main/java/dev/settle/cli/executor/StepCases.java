package dev.settle.cli.executor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.report.Case;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The steps that a runner reported, as lines of a report. */
final class StepCases {
    private StepCases() {}

    /** None for a negative test, whose failed steps would turn the report of a pass red. */
    static List<Case> of(KubeObject run) {
        if (run.at("/status/terms/negative").asBoolean()) {
            return List.of();
        }
        String group = run.namespace() + "." + run.text("/spec/test/name");
        Map<String, Integer> seen = new HashMap<>();
        List<Case> cases = new ArrayList<>();
        for (JsonNode step : run.at("/status/latestExecution/executionResult/steps")) {
            String name = step.path("name").asText();
            int count = seen.merge(name, 1, Integer::sum);
            String errors = Json.items(step.path("assertionResults")).stream()
                    .map(assertion -> assertion.path("errorMessage").asText(""))
                    .filter(message -> !message.isEmpty())
                    .collect(Collectors.joining("\n"));
            cases.add(new Case(group, count == 1 ? name : name + " (" + count + ")", verdictOf(step), "Step", errors));
        }
        return cases;
    }

    private static Case.Verdict verdictOf(JsonNode step) {
        return switch (step.path("status").asText()) {
            case "passed" -> Case.Verdict.PASSED;
            case "failed" -> Case.Verdict.FAILED;
            default -> Case.Verdict.SKIPPED;
        };
    }
}
