package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.Launch;
import dev.settle.kubebench.compare.Baseline;
import dev.settle.kubebench.compare.Comparison;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.results.Results;
import dev.settle.kubebench.runs.History;
import dev.settle.kubebench.runs.Trials;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run a benchmark anew, print its numbers, and exit with its verdict.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} -f disk.yaml --param block=4k,1M --repeat 5",
            "  ${COMMAND-FULL-NAME} -f disk.yaml --baseline main.json"
        })
final class RunCommand extends ClusterCommand {
    @Mixin
    private final BenchmarkOptions benchmarks = new BenchmarkOptions();

    @Option(
            names = "--repeat",
            order = 200,
            paramLabel = "N",
            description = "Run each set of parameters N times, for a median and a spread.")
    private int repeat = 1;

    @Option(
            names = "--parallel",
            order = 201,
            paramLabel = "N",
            description = "Run N trials at once (default: 1, so that none disturbs another).")
    private int parallel = 1;

    @Option(
            names = "--run-id",
            order = 202,
            paramLabel = "ID",
            description = "Carry on the run that has this id, or else give it to the new one.")
    private @Nullable String runId;

    @Option(
            names = "--keep",
            order = 203,
            paramLabel = "N",
            description = "Delete all but the newest N runs of the benchmark (default: as last time, or 20).")
    private @Nullable Integer keep;

    @Option(
            names = "--keep-running",
            order = 204,
            description = "Leave the workloads running after Ctrl-C or --timeout.")
    private boolean keepRunning;

    @Option(
            names = "--baseline",
            order = 299,
            paramLabel = "FILE",
            description = "Compare with this output of results -o json, and exit 5 on a regression.")
    private @Nullable String baselineFile;

    @Mixin
    private final GateOptions gate = new GateOptions();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final ResultOutput output = new ResultOutput();

    @Override
    protected Exit run(Session session) throws IOException {
        if (keep != null && keep < 1) {
            throw new BadInputException("--keep must be 1 or more");
        } else if (baselineFile == null && !gate.isEmpty()) {
            throw new BadInputException("--higher, --lower, --tolerance and the --ignore flags need --baseline");
        }
        output.check();
        Optional<Baseline> baseline = Optional.ofNullable(baselineFile)
                .map(file -> new Baseline(GateOptions.read(file, terminal()), gate.gate()));
        Trials plan =
                new Trials(Objects.requireNonNullElseGet(runId, Trials::newId), benchmarks.grid(), repeat, parallel);
        Run run = new Run(session, options, new Output()).cancellingOnStop(!keepRunning);
        Result result = runId != null && benchmarks.isEmpty()
                ? resume(session, run, plan.runId(), baseline)
                : start(session, run, plan, baseline);
        List<KubeObject> jobs = result.objects();
        if (jobs.isEmpty()) {
            return result.exit();
        }
        if (!jobs.stream().allMatch(Kubebench::isOver)) {
            terminal()
                    .say("To carry on: " + terminal().program() + " kubebench run -n "
                            + jobs.get(0).namespace() + " --run-id " + plan.runId()
                            + (baselineFile == null ? "" : " --baseline " + baselineFile)
                            + (gate.isEmpty() ? "" : ", with the same flags for the comparison"));
        }
        try {
            return report(session, result, baseline);
        } finally {
            prune(session, jobs);
        }
    }

    private Result resume(Session session, Run run, String id, Optional<Baseline> baseline) {
        List<KubeObject> stored =
                History.ofRun(session.api(), session.namespace(), id).jobs();
        if (stored.isEmpty()) {
            throw new BadInputException("no run in namespace " + session.namespace() + " has the id " + id);
        }
        new History(stored).requireWhole();
        if (baseline.isEmpty()
                && stored.stream()
                        .anyMatch(job -> job.annotation(Kubebench.GATED).isPresent())) {
            throw new BadInputException(
                    "run " + id + " was started with --baseline; give it again, or the gate would be skipped");
        }
        baseline.ifPresent(found -> found.checkBefore(stored));
        return run.resume(stored);
    }

    private Result start(Session session, Run run, Trials plan, Optional<Baseline> baseline) {
        BenchmarkOptions.Given given = benchmarks.read(session, session::namespace);
        List<KubeObject> trials = plan.of(given.benchmarks());
        baseline.ifPresent(found -> found.checkBefore(trials));
        Map<String, String> remembered = new HashMap<>();
        int kept = Objects.requireNonNullElseGet(
                keep, () -> History.around(session.api(), trials).keep());
        remembered.put(Kubebench.KEEP, String.valueOf(kept));
        baseline.ifPresent(any -> remembered.put(Kubebench.GATED, "true"));
        ManifestSet manifests = session.made(given.withOthers(
                trials.stream().map(trial -> trial.withAnnotations(remembered)).toList()));
        if (runId != null) {
            // Several benchmarks may share an id, as the steps of one pipeline do.
            Set<String> names = trials.stream().map(Kubebench::benchmarkOf).collect(Collectors.toSet());
            trials.stream()
                    .map(KubeObject::namespace)
                    .distinct()
                    .forEach(namespace -> new History(
                                    History.ofRun(session.api(), namespace, plan.runId()).jobs().stream()
                                            .filter(job -> names.contains(Kubebench.benchmarkOf(job)))
                                            .toList())
                            .requireAmong(trials, plan.runId()));
        }
        Launch.check(trials, session.view()).forEach(line -> terminal().say("run " + plan.runId() + ": " + line));
        return run.apply(manifests);
    }

    /** The numbers are printed even if the comparison is refused: they may have taken hours. */
    private Exit report(Session session, Result result, Optional<Baseline> baseline) throws IOException {
        Results results = Results.of(new History(result.objects()));
        Supplier<Results> kept = () -> Results.of(History.around(session.api(), result.objects()));
        Optional<Comparison> comparison = Optional.empty();
        try {
            comparison = baseline.filter(any -> result.exit() == Exit.SETTLED).map(found -> found.compare(results));
        } finally {
            output.print(terminal(), results, kept, comparison);
        }
        if (comparison.isEmpty()) {
            return result.exit();
        }
        if (output.isTable()) {
            terminal().print("");
            GateOptions.table(comparison.get()).print(terminal());
        }
        GateOptions.tell(comparison.get(), session);
        return comparison.get().passed() ? Exit.SETTLED : Exit.DIFFERS;
    }

    /** The verdict stands whether or not this works. */
    private void prune(Session session, List<KubeObject> jobs) {
        Set<Ref> own = jobs.stream().map(KubeObject::ref).collect(Collectors.toSet());
        try {
            List<KubeObject> old = History.around(session.api(), jobs)
                    .beyond(Objects.requireNonNullElseGet(keep, new History(jobs)::keep));
            old.stream().filter(job -> !own.contains(job.ref())).forEach(session.api()::deleteIfPresent);
        } catch (ApiException e) {
            terminal().say("warning: old runs were not deleted: " + e.getMessage());
        }
    }
}
