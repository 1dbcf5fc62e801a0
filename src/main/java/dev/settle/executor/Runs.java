package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Definitions;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.RunSpec;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.job.Lanes;
import dev.settle.reconcile.Requests;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;

/** Makes TestExecutions, and reads what they will do. */
public final class Runs {
    /** Labels the runs that one command started. */
    public static final String RUN_ID = Requests.PREFIX + "run-id";

    /** How many runs the command started in this namespace. They are stored one by one, and a crash can come between. */
    private static final String ONE_OF = Requests.PREFIX + "one-of";

    private Runs() {}

    /**
     * A run with its own copy of the Test and the Executor, so that nobody's later change can reach it.
     *
     * @param title what its name starts with
     * @param request what this run does differently from the Test
     * @throws CannotRun if the Test refers to something that is missing
     */
    static KubeObject of(String title, KubeObject test, JsonNode request, String runId, Catalog catalog) {
        String plain = title + "-" + runId;
        String name = Names.isDnsLabel(plain) ? plain : Names.unique(title, runId);
        ObjectNode spec = Execution.withoutEmpty(Json.object(
                "test", Json.object("name", test.name()),
                "executionRequest", request,
                "definitions", catalog.resolve(test, request)));
        return KubeObject.of(Kinds.RUN.ref(test.namespace(), name), "spec", spec)
                .withLabels(Map.of(RUN_ID, runId))
                .withAnnotations(Map.of(Requests.REPORT_AS, title));
    }

    public static Source in(String namespace) {
        return Source.of(Kinds.RUN).in(namespace);
    }

    public static Execution executionOf(KubeObject run) {
        return run.status(RunStatus.class).execution();
    }

    /** Later than {@link #isOver}, and also true of a run that was refused as invalid. */
    public static boolean isClearedUp(KubeObject run) {
        return run.is("Complete") || run.is("Failed");
    }

    public static Source withId(String namespace, String runId) {
        return in(namespace).labelled(Selector.of(Map.of(RUN_ID, runId)));
    }

    public static boolean isQueued(KubeObject run) {
        return executionOf(run).standing() == Standing.QUEUED;
    }

    public static boolean isOver(KubeObject run) {
        return executionOf(run).standing().over();
    }

    /** @throws BadInputException if a stored run of this id would answer for a test that has changed since */
    public static void requireUnchanged(List<KubeObject> runs, Shelf shelf, String runId) {
        Map<Ref, KubeObject> stored = runs.stream()
                .map(KubeObject::namespace)
                .distinct()
                .flatMap(namespace -> shelf.inCluster(withId(namespace, runId)).stream())
                .collect(Collectors.toMap(KubeObject::ref, run -> run));
        for (KubeObject run : runs) {
            KubeObject earlier = stored.get(run.ref());
            if (earlier != null && !Json.same(earlier.at("/spec"), run.at("/spec"))) {
                throw new BadInputException(
                        run + " was started from other definitions or flags; give a new --run-id to "
                                + "run these, or --run-id " + runId + " alone to carry on with those");
            }
        }
    }

    /** The runs, with each made to wait for an earlier one so that no more than this many of a namespace run at once. */
    public static List<KubeObject> inLanes(List<KubeObject> runs, int lanes) {
        Map<String, Long> totals =
                runs.stream().collect(Collectors.groupingBy(KubeObject::namespace, Collectors.counting()));
        return Lanes.of(runs, lanes).stream()
                .map(run -> run.withAnnotations(Map.of(ONE_OF, String.valueOf(totals.get(run.namespace())))))
                .toList();
    }

    /**
     * @param stored the runs of one id and namespace
     * @throws BadInputException if they are fewer than were asked for, so that their verdict would not be the command's
     */
    public static void requireWhole(List<KubeObject> stored, String runId) {
        int wanted = stored.stream()
                .mapToInt(run -> NumberUtils.toInt(run.annotation(ONE_OF).orElse("")))
                .max()
                .orElse(0);
        if (stored.size() < wanted) {
            throw new BadInputException("only " + stored.size() + " of the " + wanted + " runs with the id " + runId
                    + " are stored; repeat the whole command with --run-id " + runId + " to add the rest");
        }
    }

    /** For a pipeline's log: without the copy of the definitions, and without secret values that were given inline. */
    public static KubeObject printable(KubeObject run) {
        ObjectNode spec = run.at("/spec").deepCopy();
        spec.remove("definitions");
        for (JsonNode variable : spec.at("/executionRequest/variables")) {
            if (variable.path("type").asText().equals("secret")) {
                ((ObjectNode) variable).remove("value");
            }
        }
        return run.with("spec", spec);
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
