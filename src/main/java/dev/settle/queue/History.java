package dev.settle.queue;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.observe.JobSpec;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Observed;
import java.time.Instant;
import java.util.Optional;

/** The row that follows from a stored one and what is seen now. An end is final, and each time is set once. */
final class History {
    private History() {}

    static JobRow job(LiveJob job, Optional<JobRow> old, Instant now) {
        KubeObject object = job.object();
        JobSpec spec = job.spec();
        Observed seen = job.state();
        Status status = status(old, seen);
        boolean keepsWords = old.isPresent()
                && (old.get().status().isFinal() || seen.status().isEmpty());
        Optional<Instant> started = old.map(JobRow::activatedAt)
                .or(() -> status == Status.PENDING ? Optional.empty() : job.started())
                .or(() -> status == Status.RUNNING && !job.isAllPending() ? Optional.of(now) : Optional.empty());
        Optional<Instant> finished = old.map(JobRow::finishedAt)
                .or(() -> status.isFinal() ? Optional.of(job.finished().orElse(now)) : Optional.empty());
        // Workloads, PodGroups and pods, which may be all that names a queue, go before their job does.
        boolean keepsQueue = old.isPresent()
                && !old.get().queue().isEmpty()
                && (old.get().status().isFinal()
                        || (status != Status.PENDING && job.membership().queue().isEmpty()));
        return new JobRow(
                object.uid(),
                object.kind().apiVersion(),
                object.kind().name(),
                object.namespace(),
                object.name(),
                type(object),
                job.type().framework(),
                object.owner().map(KubeObject.Owner::name).orElse(""),
                keepsQueue ? old.get().queue() : job.membership().queue(),
                keepsQueue ? old.get().localQueue() : job.membership().localQueue(),
                status,
                keepsWords ? old.get().reason() : seen.reason(),
                keepsWords ? old.get().message() : seen.message(),
                spec.requests(),
                status.isFinal() ? null : job.backlog().orElse(null),
                spec.labels(),
                spec.annotations(),
                spec.runtimeStatus(),
                object.created(),
                started.orElse(null),
                finished.orElse(null),
                null);
    }

    private static Status status(Optional<JobRow> old, Observed seen) {
        Status stored = old.map(JobRow::status).orElse(Status.PENDING);
        // Volcano's abort leads to a job that can be resumed, not to an end.
        boolean resumable = stored == Status.TERMINATING && old.get().reason().equals("Aborting");
        return seen.status()
                .map(status -> resumable ? status : stored.then(status))
                .orElse(stored);
    }

    /** In PaddleFlow's words. */
    private static String type(KubeObject job) {
        return switch (job.kind().name()) {
            case "Pod" -> "single";
            case "Workflow" -> "workflow";
            default -> "distributed";
        };
    }

    static TaskRow task(LivePod pod, String job, Optional<TaskRow> old, Instant now) {
        Observed seen = pod.state();
        Status stored = old.map(TaskRow::status).orElse(pod.node().isEmpty() ? Status.PENDING : Status.RUNNING);
        Status status = seen.status().map(stored::then).orElse(stored);
        Optional<Instant> started = old.map(TaskRow::startedAt)
                .or(seen::started)
                .or(() -> status == Status.RUNNING ? Optional.of(now) : Optional.empty());
        Optional<Instant> finished = old.map(TaskRow::finishedAt)
                .or(() -> status.isFinal() ? Optional.of(seen.finished().orElse(now)) : Optional.empty());
        return new TaskRow(
                pod.uid(),
                job,
                pod.object().namespace(),
                pod.object().name(),
                pod.role(),
                pod.node(),
                status,
                seen.reason(),
                seen.message(),
                pod.exitCode(),
                pod.restarts(),
                pod.requests(),
                pod.created(),
                started.orElse(null),
                finished.orElse(null),
                null);
    }
}
