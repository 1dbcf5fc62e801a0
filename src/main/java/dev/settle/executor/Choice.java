package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Checks;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Overlay;
import dev.settle.executor.model.RunSpec;
import dev.settle.executor.pod.TestJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tests that a command names, and a run for each. Names win; a selector picks among the files' Tests if they hold
 * any, and else among the cluster's; with neither, everything in the files runs.
 *
 * @param request what these runs do differently from their Tests
 */
public record Choice(Shelf shelf, String namespace, List<String> names, Optional<Selector> selector, JsonNode request) {
    /** @param job as it will be created, but for what names the run */
    public record Prepared(KubeObject run, KubeObject job) {}

    /** @param origin the Test or the TestExecution that asks for the run */
    private record Wanted(KubeObject origin, KubeObject test, JsonNode request) {}

    /**
     * @param placeOf says where an object was written, for messages
     * @throws BadInputException with a line for each test that cannot run, or if there is none
     */
    public List<Prepared> prepare(
            String runId, Optional<String> agentImage, Function<KubeObject, Optional<String>> placeOf) {
        List<Prepared> prepared = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Wanted wanted : wanted()) {
            KubeObject origin = wanted.origin();
            Catalog catalog = shelf.catalog(origin.namespace());
            try {
                KubeObject run = Runs.of(
                        origin.name(), wanted.test(), Overlay.ofRequests(wanted.request(), request), runId, catalog);
                CannotRun.unlessSound("the run", Checks.of(run.spec(RunSpec.class), run.namespace()));
                prepared.add(new Prepared(
                        run,
                        TestJob.of(
                                        Runs.recipe(run, catalog),
                                        Identity.sample(run.namespace()),
                                        agentImage.orElse(TestJob.NO_AGENT))
                                .job()));
            } catch (CannotRun e) {
                String about = e.getMessage().startsWith(origin + ":") ? "" : origin + ": ";
                problems.add(placeOf.apply(origin).map(place -> place + ": ").orElse("") + about + e.getMessage());
            }
        }
        Document.refuseAll(problems);
        return prepared;
    }

    private List<Wanted> wanted() {
        if (!names.isEmpty()) {
            return named().stream().map(Choice::plainly).toList();
        } else if (selector.isPresent()) {
            return selected(selector.get()).stream().map(Choice::plainly).toList();
        }
        List<Wanted> asked = shelf.inFiles(Kinds.RUN).stream()
                .map(run -> new Wanted(
                        run, test(run.namespace(), run.text("/spec/test/name")), run.at("/spec/executionRequest")))
                .toList();
        Set<Ref> covered = asked.stream().map(wanted -> wanted.test().ref()).collect(Collectors.toSet());
        Stream<Wanted> rest = shelf.inFiles(Kinds.TEST).stream()
                .filter(test -> !covered.contains(test.ref()))
                .map(Choice::plainly);
        List<Wanted> all = Stream.concat(asked.stream(), rest).toList();
        if (all.isEmpty()) {
            throw new BadInputException(
                    "there is no test to run; name one, or give -l, --all, or -f with a Test in it");
        }
        return all;
    }

    private List<KubeObject> selected(Selector labels) {
        List<KubeObject> inFiles = shelf.inFiles(Kinds.TEST);
        List<KubeObject> found = inFiles.isEmpty()
                ? shelf.inCluster(Source.of(Kinds.TEST).in(namespace).labelled(labels))
                : inFiles.stream().filter(labels::matches).toList();
        if (found.isEmpty()) {
            throw new BadInputException(
                    "there is no Test in " + (inFiles.isEmpty() ? "namespace " + namespace : "the files")
                            + (labels.terms().isEmpty() ? "" : " that matches " + labels));
        }
        return found;
    }

    /** A file may put its Test in another namespace than the context's. */
    private List<KubeObject> named() {
        Map<String, KubeObject> inFiles = new HashMap<>();
        shelf.inFiles(Kinds.TEST).forEach(test -> inFiles.putIfAbsent(test.name(), test));
        return names.stream()
                .distinct()
                .map(name -> inFiles.computeIfAbsent(name, missing -> test(namespace, name)))
                .toList();
    }

    private KubeObject test(String in, String name) {
        return shelf.catalog(in)
                .find(Kinds.TEST, name)
                .orElseThrow(() -> new BadInputException("there is no Test named " + name + " in namespace " + in));
    }

    private static Wanted plainly(KubeObject test) {
        return new Wanted(test, test, Json.object());
    }
}
