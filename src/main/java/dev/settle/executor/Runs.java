package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Definitions;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.RunSpec;
import dev.settle.reconcile.Requests;
import java.util.Map;

/** Makes TestExecutions, and reads what they will do. */
public final class Runs {
    /** Labels the runs that one command started. */
    public static final String RUN_ID = Requests.PREFIX + "run-id";

    private Runs() {}

    /**
     * A run with its own copy of the Test and the Executor, so that nobody's later change can reach it.
     *
     * @param request what this run does differently from the Test
     * @throws CannotRun if the Test refers to something that is missing
     */
    public static KubeObject of(KubeObject test, JsonNode request, String runId, Catalog catalog) {
        String plain = test.name() + "-" + runId;
        String name = Names.isDnsLabel(plain) ? plain : Names.unique(test.name(), runId);
        ObjectNode spec = Execution.withoutEmpty(Json.object(
                "test", Json.object("name", test.name()),
                "executionRequest", request,
                "definitions", catalog.resolve(test, request)));
        return KubeObject.of(Kinds.RUN.ref(test.namespace(), name), "spec", spec)
                .withLabels(Map.of(RUN_ID, runId));
    }

    /** @throws CannotRun if its Test or its Executor is missing, or is not sound */
    public static Recipe recipe(KubeObject run, Catalog catalog) {
        RunSpec spec = run.spec(RunSpec.class);
        String testName = spec.test().name();
        JsonNode request = run.at("/spec/executionRequest");
        Definitions definitions = spec.definitions();
        if (definitions == null) {
            KubeObject test = catalog.find(Kinds.TEST, testName)
                    .orElseThrow(() -> new CannotRun(
                            "TestNotFound", "there is no Test named " + testName + " in namespace " + run.namespace()));
            definitions = catalog.resolve(test, request);
        }
        return Recipe.of(testName, run.namespace(), definitions, request).namingMappedKeys(catalog);
    }
}
