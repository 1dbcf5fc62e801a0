package dev.settle.kubebench.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** KubebenchJobs that are stored in a cluster, by benchmark and run. */
public record History(List<KubeObject> jobs) {
    private static final int USUALLY_KEPT = 20;

    /** What results, names and lanes are read from. The tasks of the spec and the mirrored Workflow are most of a job. */
    private static final Fields RESULTS = Fields.of(
            "spec.arguments.parameters",
            "spec.metrics",
            "spec.after",
            "status.conditions",
            "status.phase",
            "status.reason",
            "status.startedAt",
            "status.experimentId",
            "status.engine",
            "status.setup",
            "status.tasks");

    /** @param namespace empty for all */
    public static History read(Api api, String namespace, Selector labels) {
        return new History(api.listIfServed(
                Source.of(Kubebench.KIND).in(namespace).labelled(labels).keeping(RESULTS)));
    }

    /** The jobs that have a run's id, whole. */
    public static History ofRun(Api api, String namespace, String runId) {
        Selector labels = Selector.of(Map.of(Kubebench.RUN, runId));
        return new History(
                api.listIfServed(Source.of(Kubebench.KIND).in(namespace).labelled(labels)));
    }

    /** The kept runs of the benchmarks that these jobs belong to. */
    public static History around(Api api, List<KubeObject> jobs) {
        Map<String, Set<String>> byNamespace = jobs.stream()
                .collect(Collectors.groupingBy(
                        KubeObject::namespace, Collectors.mapping(Kubebench::benchmarkOf, Collectors.toSet())));
        List<KubeObject> kept = new ArrayList<>();
        // The server goes through the whole namespace for any selector, so there is one list however many they are.
        byNamespace.forEach((namespace, benchmarks) -> {
            Selector labels = benchmarks.size() == 1
                    ? Selector.of(
                            Map.of(Kubebench.BENCHMARK, benchmarks.iterator().next()))
                    : Selector.parse(Kubebench.BENCHMARK);
            read(api, namespace, labels).jobs().stream()
                    .filter(job -> benchmarks.contains(Kubebench.benchmarkOf(job)))
                    .forEach(kept::add);
        });
        return new History(kept);
    }

    /**
     * The jobs of a benchmark, of a run, or of that very name.
     *
     * @throws BadInputException if there are none
     */
    public History named(String name) {
        return named(List.of(name)).get(0);
    }

    /** As {@link #named(String)}, for each name. */
    public List<History> named(List<String> names) {
        Map<String, List<KubeObject>> byName = new TreeMap<>();
        for (KubeObject job : jobs) {
            Stream.of(Kubebench.benchmarkOf(job), Kubebench.runOf(job), job.name())
                    .distinct()
                    .forEach(name -> byName.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(job));
        }
        List<History> each = new ArrayList<>();
        for (String name : names) {
            List<KubeObject> found = Stream.of(name, Names.labelValue(name))
                    .distinct()
                    .flatMap(key -> byName.getOrDefault(key, List.of()).stream())
                    .toList();
            if (found.isEmpty()) {
                String hint = Spelling.nearest(name, byName.keySet())
                        .map(nearest -> "; did you mean " + nearest + "?")
                        .orElse("");
                throw new BadInputException(
                        "there is no benchmark, run or KubebenchJob named " + name + " here" + hint);
            }
            each.add(new History(found));
        }
        return each;
    }

    /** Only the newest run of each benchmark. */
    public History latest() {
        return new History(runsByBenchmark().stream()
                .flatMap(runs -> runs.get(runs.size() - 1).stream())
                .toList());
    }

    /** For each benchmark its runs, oldest first, and for each run its jobs. */
    public List<List<List<KubeObject>>> runsByBenchmark() {
        Comparator<List<KubeObject>> age = Comparator.<List<KubeObject>, Instant>comparing(
                        run -> run.get(0).created())
                .thenComparing(run -> Kubebench.runOf(run.get(0)));
        return grouped(jobs, job -> job.namespace() + " " + Kubebench.benchmarkOf(job))
                .map(benchmark ->
                        grouped(benchmark, Kubebench::runOf).sorted(age).toList())
                .toList();
    }

    private static Stream<List<KubeObject>> grouped(List<KubeObject> jobs, Function<KubeObject, String> key) {
        return jobs.stream()
                .sorted(Comparator.comparing(KubeObject::name))
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .values()
                .stream();
    }

    /** How many runs the newest one asked to keep. */
    public int keep() {
        return latest().jobs().stream()
                .flatMap(job -> job.annotation(Kubebench.KEEP).stream())
                .filter(text -> text.matches("[1-9]\\d{0,9}"))
                .mapToInt(text -> (int) Math.min(Integer.MAX_VALUE, Long.parseLong(text)))
                .max()
                .orElse(USUALLY_KEPT);
    }

    /** The jobs of all but the newest runs of each benchmark. Its last success stays, and so does a run that goes on. */
    public List<KubeObject> beyond(int kept) {
        List<KubeObject> old = new ArrayList<>();
        for (List<List<KubeObject>> runs : runsByBenchmark()) {
            Optional<List<KubeObject>> lastSuccess = runs.stream()
                    .filter(run -> run.stream()
                            .allMatch(job -> job.text("/status/phase").equals(KubebenchStatus.SUCCEEDED)))
                    .reduce((earlier, later) -> later);
            runs.stream()
                    .limit(Math.max(0, runs.size() - kept))
                    .filter(run -> !lastSuccess.equals(Optional.of(run)))
                    .filter(run -> run.stream()
                            .allMatch(job -> job.label(Kubebench.RUN).isPresent() && Kubebench.isOver(job)))
                    .forEach(old::addAll);
        }
        return old;
    }

    /** @throws BadInputException if a command was stopped before it had stored every trial of its run */
    public void requireWhole() {
        for (List<KubeObject> run :
                runsByBenchmark().stream().flatMap(List::stream).toList()) {
            String stored = String.valueOf(run.size());
            String wanted = run.get(0).annotation(Kubebench.TRIALS).orElse(stored);
            if (!wanted.equals(stored)) {
                throw new BadInputException("only " + stored + " of the run's " + wanted
                        + " trials are stored; give the first command again, with its -f and flags and this --run-id");
            }
        }
    }

    /** @throws BadInputException unless every stored job is one of these, as it stands here */
    public void requireAmong(List<KubeObject> trials, String runId) {
        Map<Ref, JsonNode> specs =
                trials.stream().collect(Collectors.toMap(KubeObject::ref, trial -> trial.at("/spec")));
        for (KubeObject stored : jobs) {
            if (!Json.same(stored.at("/spec"), specs.getOrDefault(stored.ref(), Json.object()))) {
                throw new BadInputException("run " + runId + " was started with another benchmark or other flags, as "
                        + stored + " shows; give the same to carry it on, or another --run-id");
            }
        }
    }
}
