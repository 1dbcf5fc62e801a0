package dev.settle.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.JobState;
import dev.settle.job.PodLog;
import dev.settle.job.Pods;
import dev.settle.job.Simulated;
import dev.settle.kubebench.agent.CreateAgent;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Measure;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.ResultLog;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stage.Role;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads the verdict and the results of a stage from its pod, in the same way under both engines. */
record Harvest(Experiment experiment, View view) {
    private static final int AGENT_LOG_LINES = 100_000;
    private static final int AGENT_LOG_CHARS = 8 << 20;
    private static final int MOST_NODES_READ = 50;
    private static final double GIB = 1 << 30;

    /** The pods of one experiment's stages, listed at this instant. */
    record LatestPods(String namespace, Selector labels) implements Query<List<KubeObject>> {
        @Override
        public List<KubeObject> ask(Api api) {
            return api.list(Source.of(Kind.POD).in(namespace).labelled(labels));
        }

        @Override
        public Optional<Duration> lifetime() {
            return Optional.of(Duration.ZERO);
        }
    }

    static PodLog agentLog(KubeObject pod) {
        return new PodLog(pod.ref(), pod.uid(), Kubebench.MAIN, AGENT_LOG_LINES, AGENT_LOG_CHARS);
    }

    static boolean hasEnded(KubeObject pod) {
        return Pods.end(pod, Kubebench.MAIN).isPresent() || Pods.isOver(pod);
    }

    /** For when a Job or a Workflow is seen to end before its pods are. */
    List<KubeObject> latestPods(KubeObject owner, Map<String, String> labels) {
        return view.ask(new LatestPods(owner.namespace(), Selector.of(labels))).stream()
                .filter(pod -> pod.isOwnedBy(owner))
                .toList();
    }

    TaskStatus succeeded(Stage stage, TaskStatus task, Optional<KubeObject> pod) {
        return found(stage, task, pod).ended(Verdict.Succeeded, null, null, view.now());
    }

    TaskStatus failed(Stage stage, TaskStatus task, Optional<KubeObject> pod, JobState.Failed failure) {
        boolean agentSpoke = stage.role() != Role.CONTAINER
                && failure.reason().equals("Error")
                && failure.exitCode().orElse(0) <= 4;
        boolean late = failure.reason().equals("DeadlineExceeded")
                || (agentSpoke && failure.message().startsWith(CreateAgent.TIMED_OUT));
        boolean inMain = failure.container().equals(Kubebench.MAIN);
        String message = agentSpoke ? failure.message() : inMain ? Measure.explain(failure) : failure.explain();
        // The benchmark is not at fault, and a metric that is missing fails a comparison anyway.
        if (stage.role() == Role.COLLECT) {
            Findings unread = Findings.NONE.noting(
                    "result.json could not be read from the experiment volume: " + failure.message());
            return task.finding(unread, List.of(), List.of())
                    .ended(Verdict.Skipped, failure.reason(), message, view.now());
        }
        return found(stage, task, pod)
                .ended(late ? Verdict.Timeout : Verdict.Failed, failure.reason(), message, view.now());
    }

    /** For a stage that the end of the job cuts short. What it has measured so far is kept. */
    TaskStatus interrupted(Stage stage, TaskStatus task, Optional<KubeObject> pod, Ledger ledger) {
        if (task.verdict() == Verdict.Pending) {
            return task.ended(Verdict.Skipped, null, null, view.now());
        }
        return found(stage, task, pod).ended(Verdict.Stopped, ledger.reason(), null, view.now());
    }

    private TaskStatus found(Stage stage, TaskStatus task, Optional<KubeObject> seen) {
        if (stage.role() == Role.REPORTER || stage.role() == Role.DELETE || stage.role() == Role.STOP) {
            return task;
        } else if (seen.isEmpty()) {
            return task.finding(
                    Findings.NONE.noting("task " + stage.name() + " has no pod left to read results from"),
                    List.of(),
                    List.of());
        }
        KubeObject pod = seen.get();
        List<Metric> rules = experiment.spec().metricsOf(stage.name());
        if (stage.role() == Role.COLLECT) {
            String result = Simulated.marks(pod) ? "" : ResultLog.read(Measure.log(pod, Kubebench.MAIN), pod, view);
            return task.finding(result.isBlank() ? Findings.NONE : Measure.ofResult(result), List.of(), List.of());
        }
        List<CopyResult> copies =
                stage.role() == Role.RESOURCE ? CopyResult.in(ResultLog.read(agentLog(pod), pod, view)) : List.of();
        Findings findings = stage.role() == Role.RESOURCE
                ? ofCopies(stage, copies, rules)
                : Measure.of(pod, Pods.status(pod, Kubebench.MAIN).stream().toList(), rules, view);
        return task.finding(findings, hardware(findings.nodes()), copies);
    }

    private Findings ofCopies(Stage stage, List<CopyResult> copies, List<Metric> rules) {
        Optional<Task.Options> watched = experiment.spec().tasks().stream()
                .filter(task -> task.name().equals(stage.name()))
                .flatMap(task -> task.creates().map(Task.Resource::settings).stream())
                .filter(options -> options.autoWatch() != null)
                .findFirst();
        if (copies.isEmpty() && watched.isPresent()) {
            return Findings.NONE.noting(
                    "no workload of task " + stage.name() + " had ended, or its agent's log may not be read");
        }
        return CopyResult.combine(copies, watched.map(Task.Options::copies).orElse(1), rules);
    }

    private List<String> hardware(List<String> nodes) {
        return nodes.stream()
                .limit(MOST_NODES_READ)
                .flatMap(name -> view.ask(new Lookup(Kind.NODE.ref("", name))).object().stream())
                .map(Harvest::describe)
                .distinct()
                .sorted()
                .toList();
    }

    /** What makes two nodes alike for a benchmark. Memory is rounded, since equal machines report unequal amounts. */
    static String describe(KubeObject node) {
        JsonNode capacity = node.at("/status/capacity");
        double memory = Quantity.getAmountInBytes(
                        new Quantity(capacity.path("memory").asText("0")))
                .doubleValue();
        List<String> parts = new ArrayList<>();
        node.label("node.kubernetes.io/instance-type").ifPresent(parts::add);
        parts.add(node.text("/status/nodeInfo/architecture"));
        parts.add(capacity.path("cpu").asText("?") + " cpu");
        parts.add(Math.round(memory / GIB) + "Gi");
        new TreeMap<>(Json.strings(capacity)).forEach((resource, amount) -> {
            if (resource.matches(".+/(gpu|tpu|neuron|gaudi|i915)") && !amount.equals("0")) {
                parts.add(amount + " " + node.label(resource + ".product").orElse(resource));
            }
        });
        return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
    }
}
