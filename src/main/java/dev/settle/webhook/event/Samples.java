package dev.settle.webhook.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Transition;
import java.time.Instant;
import java.util.Map;

/** Made-up events, for checking templates and for {@code webhook test}. */
public final class Samples {
    /** The key that stands for all the keys of a map. */
    static final String ANY_KEY = "example";

    /** An Execution with every field, and so also the definition of the fields that templates may read. */
    private static final JsonNode EXECUTION = Json.parse("""
            {"id": "0123456789abcdef01234567", "name": "sample-1", "number": 1, "testName": "sample",
             "testNamespace": "default", "testType": "curl/test", "testSuiteName": "",
             "labels": {"example": "value"}, "command": ["curl"], "args": ["--fail"], "args_mode": "append",
             "envs": {"example": "value"},
             "variables": {"example": {"name": "example", "value": "value", "type": "basic",
                                       "secretRef": {"namespace": "", "name": "", "key": ""},
                                       "configMapRef": {"namespace": "", "name": "", "key": ""}}},
             "variablesFile": "",
             "content": {"type": "git", "data": "", "uri": "",
                         "repository": {"type": "git", "uri": "https://git.example/tests.git", "branch": "main",
                                        "commit": "", "path": "", "workingDir": "", "authType": ""}},
             "startTime": "2026-01-02T03:04:05Z", "endTime": "2026-01-02T03:05:07.500Z",
             "duration": "1m2.5s", "durationMs": 62500,
             "executionResult": {"status": "passed", "output": "sample output", "outputType": "text/plain",
                                 "errorMessage": "", "reports": {"junit": ""},
                                 "steps": [{"name": "step", "duration": "1s", "status": "passed",
                                            "assertionResults": [{"name": "check", "status": "passed",
                                                                  "errorMessage": ""}]}]},
             "preRunScript": "", "postRunScript": "",
             "artifactRequest": {"storageClassName": "", "volumeMountPath": "", "dirs": [""], "masks": [""]},
             "runningContext": {"type": "", "context": ""}}
            """);

    private static final Map<String, String> KINDS = Map.of(
            "executor", "TestExecution",
            "shim", "Shim",
            "operation", "Operation",
            "kubebench", "KubebenchJob",
            "queue", "PaddleJob");

    private Samples() {}

    /** @param type one of {@link EventTypes#RAISED} */
    public static Event of(String type, String namespace, Instant time) {
        String[] words = type.split("-", -1);
        String feature = EventTypes.WORK.entrySet().stream()
                .filter(work -> work.getValue().equals(words[1]))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow();
        String status = words[0].equals("start") ? "queued" : status(words[words.length - 1]);
        Transition.Phase phase = switch (status) {
            case "queued" -> Transition.Phase.STARTED;
            case "passed" -> Transition.Phase.SUCCEEDED;
            default -> Transition.Phase.FAILED;
        };
        ObjectNode execution = EXECUTION.<ObjectNode>deepCopy().put("testNamespace", namespace);
        execution.withObjectProperty("executionResult").put("status", status);
        Kind kind = new Kind("", "v1", KINDS.getOrDefault(feature, ""), "", !feature.equals("shim"));
        KubeObject object = KubeObject.of(
                        kind.ref(namespace, "sample"), "status", Json.object("latestExecution", execution))
                .withMetadata("uid", "00000000-0000-0000-0000-000000000000")
                .withLabels(Map.of(ANY_KEY, "value"));
        // Quotes and a line break show up a template that pastes the message into JSON as it is.
        String message = "a \"sample\" event from settle;\nnothing has happened";
        return Event.of(new Transition("sample/" + time, feature, phase, object, "Sample", message, time), type);
    }

    private static String status(String ending) {
        return switch (ending) {
            case "failed", "aborted", "timeout" -> ending;
            case "down" -> "failed";
            default -> "passed";
        };
    }
}
