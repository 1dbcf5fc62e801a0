package dev.settle.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.Transition.Phase;
import dev.settle.testing.TableView;
import dev.settle.webhook.spec.Kinds;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** Webhooks, and transitions as the other features make them. */
public final class Fixtures {
    public static final String NAMESPACE = "team";
    public static final String KEY = key("0123456789abcdef0123456789abcdef");

    private static final Kind RUN = new Kind("tests.testkube.io", "v1", "TestExecution", "testexecutions", true);
    private static final Kind SHIM = new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);

    private Fixtures() {}

    public static String key(String bytes) {
        return "whsec_" + base64(bytes);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    public static KubeObject object(Kind kind, String namespace, String name, String spec) {
        return KubeObject.of(
                kind.ref(namespace, name),
                "spec",
                Manifests.parse(spec, "spec").get(0).json());
    }

    /** As settle's CRD stores it. */
    public static KubeObject webhook(String namespace, String name, String spec) {
        return object(Kinds.WEBHOOK, namespace, name, spec)
                .withMetadata("uid", namespace + "-" + name)
                .withMetadata("generation", 1)
                .with("status", Json.object("observedGeneration", -1));
    }

    public static KubeObject webhook(String spec) {
        return webhook(NAMESPACE, "hook", spec);
    }

    public static KubeObject template(String spec) {
        return object(Kinds.WEBHOOK_TEMPLATE, NAMESPACE, "base", spec);
    }

    public static KubeObject secret(String namespace, String name, String key, String value) {
        return KubeObject.of(Kind.SECRET.ref(namespace, name), "data", Map.of(key, base64(value)));
    }

    /** @param previous empty for a test's first run */
    public static Transition test(String id, String status, String previous) {
        return test(id, Json.object("executionResult", Map.of("status", status)), previous);
    }

    public static Transition test(String id, ObjectNode fields, String previous) {
        ObjectNode execution = Json.object(
                "id", id,
                "name", "smoke-1",
                "number", 1,
                "testName", "smoke",
                "testNamespace", NAMESPACE,
                "labels", Map.of("team", "web"),
                "startTime", "2026-01-01T00:00:00Z");
        execution.setAll(fields);
        KubeObject run = KubeObject.of(
                RUN.ref(NAMESPACE, "run-" + id),
                "status",
                Json.object("latestExecution", execution, "previousStatus", previous.isEmpty() ? null : previous));
        Phase phase = switch (execution.at("/executionResult/status").asText()) {
            case "queued", "running" -> Phase.STARTED;
            case "passed", "simulated" -> Phase.SUCCEEDED;
            default -> Phase.FAILED;
        };
        return new Transition(id + "-" + phase, "executor", phase, run, "Reason", "a message", TableView.START);
    }

    public static Transition shim(Phase phase) {
        KubeObject shim = KubeObject.of(SHIM.ref("", "spin"))
                .withMetadata("uid", "shim-uid")
                .withLabels(Map.of("team", "nodes"));
        return new Transition("spin-" + phase, "shim", phase, shim, "Reason", "on 3 nodes", TableView.START);
    }
}
