package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.JobState;
import dev.settle.job.PodTrouble;
import dev.settle.job.Pods;
import dev.settle.kubebench.agent.Creation.Created;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Measure;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.Verdict;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The pods of a task's workloads: why they cannot start, why they failed, and what they measured. */
final class WorkloadPods {
    private static final String COPY = "/metadata/labels/" + Kubebench.COPY.replace("/", "~1");
    private static final Duration POD_LAG = Duration.ofSeconds(10);
    private static final int RESTARTS_TOLERATED = 3;

    private final Source source;
    private final View view;

    WorkloadPods(TaskScope scope, View view) {
        this.source = scope.all(Kind.POD);
        this.view = view;
    }

    private List<KubeObject> of(Created created) {
        return view.canSee(source)
                ? ofDocument(view.where(source, COPY, String.valueOf(created.copy())), created)
                : List.of();
    }

    private static List<KubeObject> ofDocument(List<KubeObject> pods, Created created) {
        Optional<String> document = Optional.of(String.valueOf(created.document() + 1));
        return pods.stream()
                .filter(pod -> pod.label(Kubebench.DOCUMENT).equals(document))
                .toList();
    }

    /** Read directly, because the watch of the pods may be behind that of their workload. */
    List<KubeObject> latest(Created created, Api api) {
        if (!view.canSee(source)) {
            return List.of();
        }
        Selector ofCopy = Selector.parse(source.labels() + "," + Kubebench.COPY + "=" + created.copy());
        return ofDocument(api.list(source.labelled(ofCopy)), created);
    }

    /** Why this workload is never going to run, which its own status would not say for hours, or at all. */
    Optional<String> hopeless(Created created, KubeObject workload) {
        List<KubeObject> pods = of(created);
        boolean server =
                Awaiting.isServer(workload.kind().group(), workload.kind().name());
        if (pods.isEmpty()
                && workload.kind().equals(Kind.JOB)
                && view.canSee(source)
                && view.hasPassed(workload.created().plus(POD_LAG))) {
            return failure(Optional.of(JobState.of(workload, view)))
                    .filter(failed -> failed.reason().equals("FailedCreate"))
                    .map(JobState.Failed::message);
        }
        return pods.stream()
                .filter(pod -> !pod.terminating())
                .flatMap(pod -> (server ? crashing(pod) : Optional.<String>empty()).or(() -> unstartable(pod)).stream())
                .findFirst();
    }

    private Optional<String> unstartable(KubeObject pod) {
        // Exits and restarts are for the workload's own retry rules to judge.
        return failure(pod.text("/status/phase").equals("Pending") ? PodTrouble.of(pod, view) : Optional.empty())
                .filter(failed ->
                        failed.exitCode().isEmpty() && !failed.reason().equals("CrashLoopBackOff"))
                .map(failed -> "pod " + pod.name() + ": " + failed.message());
    }

    private Optional<String> crashing(KubeObject pod) {
        return Pods.statuses(pod).stream()
                .filter(container -> container.path("restartCount").asInt() >= RESTARTS_TOLERATED
                        && !container.path("ready").asBoolean())
                .findFirst()
                .map(container -> "pod " + pod.name() + ": container "
                        + container.path("name").asText() + " keeps crashing (exit code "
                        + container.at("/lastState/terminated/exitCode").asInt() + ")");
    }

    /** What the last failed pod has to say. */
    Optional<String> cause(List<KubeObject> pods) {
        return pods.stream()
                .filter(pod -> pod.text("/status/phase").equals("Failed"))
                .max(Comparator.comparing(KubeObject::created))
                .flatMap(pod -> failure(PodTrouble.of(pod, view)))
                .map(Measure::explain);
    }

    private static Optional<JobState.Failed> failure(Optional<JobState> state) {
        return state.filter(JobState.Failed.class::isInstance).map(JobState.Failed.class::cast);
    }

    Findings measure(List<KubeObject> pods, Verdict verdict, List<Metric> rules) {
        if (!view.canSee(source)) {
            return Findings.NONE.noting("the service account may not list and watch pods, so no results were read");
        }
        // The tries that failed before a workload succeeded measured nothing worth keeping.
        List<Findings> parts = pods.stream()
                .filter(pod -> verdict != Verdict.Succeeded
                        || !pod.text("/status/phase").equals("Failed"))
                .map(pod -> Measure.of(pod, Pods.statuses(pod), rules, view))
                .toList();
        return Findings.combine(parts, rules);
    }
}
