package dev.settle.queue;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.observe.Census;
import dev.settle.queue.observe.JobSpec;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Observed;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.observe.Watched;
import java.time.Instant;
import java.util.Optional;

/** The row that follows from a stored one and what is seen now. An end is final, and each time is set once. */
final class History {
    private final Survey survey;
    private final Census census;
    private final Instant now;

    History(Survey survey, Census census, Instant now) {
        this.survey = survey;
        this.census = census;
        this.now = now;
    }

    JobRow job(LiveJob job, Optional<JobRow> old) {
        KubeObject object = job.object();
        JobSpec spec = job.spec();
        Observed seen = job.state();
        Status status = status(old, seen);
        boolean keepsWords = old.isPresent()
                && (old.get().status().isFinal() || seen.status().isEmpty());
        Optional<Instant> started = old.map(JobRow::activatedAt)
                .or(() -> status == Status.PENDING ? Optional.empty() : start(job, status, old.isPresent()));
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

    /** Most kinds' own start is when their controller noticed them, so it serves only if no pod knows better. */
    private Optional<Instant> start(LiveJob job, Status status, boolean stored) {
        Optional<Instant> first = job.firstPodStart();
        if (first.isPresent() || job.isAllPending()) {
            return first;
        }
        Optional<Instant> own =
                job.spec().state().started().or(() -> status == Status.RUNNING ? Optional.of(now) : Optional.empty());
        boolean seenWaiting =
                stored && survey.list(Watched.PODS).covers(job.object().namespace());
        if (!seenWaiting && job.pods().isEmpty()) {
            return own;
        }
        // A Job also looks as if it runs while it deletes the pods that waited past its deadline.
        boolean ran = status == Status.SUCCEEDED
                || (status == Status.RUNNING && !job.type().group().equals("batch"));
        if (!ran) {
            return Optional.empty();
        }
        Instant lastSeen = survey.lastSeen(Watched.PODS);
        Instant waitedUntil = job.finished().filter(lastSeen::isAfter).orElse(lastSeen);
        return own.map(start -> seenWaiting && start.isBefore(waitedUntil) ? waitedUntil : start);
    }

    JobRow gone(JobRow job) {
        return job.deleted(
                survey.lastSeen(Watched.jobKind(job.group(), job.kind()).orElseThrow()), now);
    }

    /** Many controllers delete a job's pods as it ends, so that end is the best guess at theirs. */
    TaskRow gone(TaskRow task) {
        Instant lastSeen = survey.lastSeen(Watched.PODS);
        return task.deleted(
                census.endOf(task.jobUid()).filter(lastSeen::isBefore).orElse(lastSeen), now);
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

    TaskRow task(LivePod pod, String job, Optional<TaskRow> old) {
        Observed seen = pod.state();
        Status stored = old.map(TaskRow::status).orElse(pod.node().isEmpty() ? Status.PENDING : Status.RUNNING);
        Status status = seen.status().map(stored::then).orElse(stored);
        Optional<Instant> started = old.map(TaskRow::startedAt)
                .or(seen::started)
                .or(() -> status == Status.RUNNING ? Optional.of(now) : Optional.empty());
        // A rejected or evicted pod tells no end, and may linger for weeks. Only what was seen of it counts.
        Instant lastAlive = old.isPresent() ? survey.lastSeen(Watched.PODS) : started.orElse(pod.created());
        Optional<Instant> finished = old.map(TaskRow::finishedAt)
                .or(() -> status.isFinal() ? Optional.of(seen.finished().orElse(lastAlive)) : Optional.empty());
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
