package dev.settle.kubebench.results;

import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One KubebenchJob and what it measured.
 *
 * @param metrics a name that several tasks report is written {@code task/name}
 */
public record Trial(
        String name,
        @Nullable String experimentId,
        @Nullable Engine engine,
        Verdict verdict,
        String message,
        Map<String, Double> metrics,
        List<TaskStatus> tasks) {

    static Trial of(KubeObject job) {
        KubebenchStatus status = job.status(KubebenchStatus.class);
        Map<String, Long> reporters = status.tasks().stream()
                .flatMap(task -> task.found().metrics().keySet().stream())
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        Map<String, Double> metrics = new TreeMap<>();
        status.tasks()
                .forEach(task -> task.found()
                        .metrics()
                        .forEach((name, value) -> metrics.put(
                                reporters.getOrDefault(name, 0L) > 1 ? task.name() + "/" + name : name, value)));
        String message =
                job.condition("Ready").map(KubeObject.Condition::message).orElse("");
        return new Trial(
                job.name(),
                status.experimentId(),
                status.engine(),
                verdictOf(job, status),
                message,
                metrics,
                status.tasks());
    }

    private static Verdict verdictOf(KubeObject job, KubebenchStatus status) {
        if (job.is("Failed") || (status.over() && !KubebenchStatus.SUCCEEDED.equals(status.phase()))) {
            return switch (String.valueOf(status.reason())) {
                case KubebenchStatus.CANCELLED -> Verdict.Stopped;
                case KubebenchStatus.TIMED_OUT -> Verdict.Timeout;
                default -> Verdict.Failed;
            };
        }
        return status.over() ? Verdict.Succeeded : status.phase() == null ? Verdict.Pending : Verdict.Running;
    }
}
