package dev.settle.kubebench.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** KubebenchJobs that are stored in a cluster, by benchmark and run. */
public record History(List<KubeObject> jobs) {
    private static final int USUALLY_KEPT = 20;

    /** @param namespace empty for all */
    public static History read(Api api, String namespace, Selector labels) {
        try {
            return new History(api.list(Source.of(Kubebench.KIND).in(namespace).labelled(labels)));
        } catch (ApiException e) {
            // With no CRD there are no jobs.
            if (e.isNotFound()) {
                return new History(List.of());
            }
            throw e;
        }
    }

    /** The kept runs of the benchmarks that these jobs belong to. */
    public static History around(Api api, List<KubeObject> jobs) {
        return new History(jobs.stream()
                .map(job -> Map.entry(job.namespace(), Kubebench.benchmarkOf(job)))
                .distinct()
                .flatMap(benchmark ->
                        read(api, benchmark.getKey(), Selector.of(Map.of(Kubebench.BENCHMARK, benchmark.getValue())))
                                .jobs()
                                .stream())
                .toList());
    }

    /**
     * The jobs of a benchmark, of a run, or of that very name.
     *
     * @throws BadInputException if there are none
     */
    public History named(String name) {
        Function<KubeObject, List<String>> names =
                job -> List.of(Kubebench.benchmarkOf(job), Kubebench.runOf(job), job.name());
        List<KubeObject> found = jobs.stream()
                .filter(job -> names.apply(job).contains(Names.labelValue(name))
                        || job.name().equals(name))
                .toList();
        if (found.isEmpty()) {
            String hint = Spelling.nearest(name, Findings.union(jobs, names))
                    .map(nearest -> "; did you mean " + nearest + "?")
                    .orElse("");
            throw new BadInputException("there is no benchmark, run or KubebenchJob named " + name + " here" + hint);
        }
        return new History(found);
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
