package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.host.Host;
import dev.settle.kubebench.agent.Awaiting.Standing;
import dev.settle.kubebench.agent.Creation.Created;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Task.AutoWatch;
import dev.settle.kubebench.model.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Waits for a task's workloads, until all have succeeded, one has failed, or the time is up. */
final class Vigil {
    private static final int MESSAGE_CHARS = 1200;

    private final Api api;
    private final LiveView view;
    private final Host host;
    private final TaskScope scope;
    private final AutoWatch watch;
    private final List<Metric> metrics;
    private final WorkloadPods pods;
    private final Map<Ref, CopyResult> results = new LinkedHashMap<>();

    Vigil(Api api, LiveView view, Host host, TaskScope scope, AutoWatch watch, List<Metric> metrics) {
        this.api = api;
        this.view = view;
        this.host = host;
        this.scope = scope;
        this.watch = watch;
        this.metrics = metrics;
        this.pods = new WorkloadPods(scope, view);
    }

    /** A result for each awaited object, in the order in which they ended. */
    Map<Ref, CopyResult> keep(List<Created> created, List<Awaiting> plan) throws IOException {
        List<Created> awaited = created.stream()
                .filter(one -> plan.get(one.document()) != Awaiting.NOT)
                .toList();
        Optional<Duration> limit = Task.limit(watch.timeout());
        Instant start = view.now();
        return view.until(() -> {
            Map<Created, String> open = new LinkedHashMap<>();
            for (Created one : awaited) {
                if (!results.containsKey(one.object().ref())) {
                    Standing standing = standing(one, plan.get(one.document()));
                    if (standing.verdict().isOver()) {
                        record(one, standing);
                    } else {
                        open.put(one, standing.message());
                    }
                }
            }
            if (results.values().stream().anyMatch(result -> result.verdict().isFailure())) {
                open.keySet().forEach(one -> record(one, new Standing(Verdict.Stopped, "")));
            } else if (limit.filter(time -> view.hasPassed(start.plus(time))).isPresent()) {
                String after = "not done after " + Durations.format(limit.get()) + ": ";
                open.forEach((one, where) -> record(one, new Standing(Verdict.Timeout, after + where)));
            }
            return Optional.of(results).filter(all -> all.size() == awaited.size());
        });
    }

    private Standing standing(Created created, Awaiting awaiting) {
        KubeObject made = created.object();
        if (isPretended(made)) {
            return Standing.SUCCEEDED;
        }
        // One that is not in the watch yet is asked for, so that only the server's word makes it deleted.
        Optional<KubeObject> found = view.get(scope.all(made.kind()), made.namespace(), made.name())
                .or(() -> api.get(made.ref()))
                .filter(object -> object.uid().equals(made.uid()));
        if (found.isEmpty()) {
            return Standing.failed(Awaiting.DELETED);
        }
        Standing standing = awaiting.of(found.get(), watch);
        return standing.verdict().isOver()
                ? standing
                : pods.hopeless(created, found.get()).map(Standing::failed).orElse(standing);
    }

    /** The sandbox has controllers for Jobs and Pods only; anything else would wait for ever. */
    private boolean isPretended(KubeObject object) {
        return host.simulated()
                && !object.kind().equals(Kind.JOB)
                && !object.kind().equals(Kind.POD);
    }

    private void record(Created created, Standing standing) {
        List<KubeObject> own = pods.latest(created, api);
        String message =
                standing.verdict() == Verdict.Failed && !standing.message().equals(Awaiting.DELETED)
                        ? pods.cause(own).orElse(standing.message())
                        : standing.message();
        Findings findings =
                isPretended(created.object()) ? Findings.SIMULATED : pods.measure(own, standing.verdict(), metrics);
        CopyResult result = new CopyResult(
                created.object().toString(),
                created.copy(),
                standing.verdict(),
                StringUtils.abbreviate(message, MESSAGE_CHARS),
                findings);
        results.put(created.object().ref(), result);
        host.log(result.logLine());
    }
}
