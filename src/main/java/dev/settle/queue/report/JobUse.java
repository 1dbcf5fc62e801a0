package dev.settle.queue.report;

import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a job has cost, in time and in requests held.
 *
 * @param waited empty for a job that ended without telling when it started
 * @param hours by resource, in core-hours, GiB-hours or piece-hours
 */
public record JobUse(
        JobRow job, List<TaskRow> tasks, Optional<Duration> waited, Optional<Duration> ran, Map<String, Double> hours) {
    private static final double GIB = 1 << 30;

    /**
     * @param from only what was held after this time counts towards the hours
     * @param now when unfinished jobs were last seen
     */
    public static List<JobUse> of(List<JobRow> jobs, List<TaskRow> tasks, Instant from, Instant now) {
        Map<String, List<TaskRow>> byJob = tasks.stream().collect(Collectors.groupingBy(TaskRow::jobUid));
        return jobs.stream()
                .map(job -> of(job, byJob.getOrDefault(job.uid(), List.of()), from, now))
                .toList();
    }

    private static JobUse of(JobRow job, List<TaskRow> tasks, Instant from, Instant now) {
        // A bare pod is its own task. If it tells no end, the job's is only when that was noticed.
        Instant end = tasks.stream()
                .filter(task -> task.uid().equals(job.uid()))
                .findFirst()
                .map(TaskRow::finishedAt)
                .orElse(Objects.requireNonNullElse(job.finishedAt(), now));
        Optional<Instant> start = Optional.ofNullable(job.activatedAt());
        Map<String, Double> hours = new TreeMap<>();
        for (TaskRow task : tasks) {
            if (task.startedAt() != null) {
                Instant released = Objects.requireNonNullElse(task.finishedAt(), now);
                add(hours, task.requests(), between(later(task.startedAt(), from), released));
            }
        }
        if (start.isPresent() && tasks.stream().allMatch(task -> task.startedAt() == null)) {
            add(hours, job.requests(), between(later(start.get(), from), end));
        }
        Optional<Duration> waited = start.isEmpty() && job.status() == Status.SUCCEEDED
                ? Optional.empty()
                : Optional.of(between(job.createdAt(), start.orElse(end)));
        return new JobUse(job, tasks, waited, start.map(began -> between(began, end)), hours);
    }

    /** Of the first task that failed, or zero if the job succeeded and its tasks are known. */
    public Optional<Long> exitCode() {
        boolean succeeded = job.status() == Status.SUCCEEDED;
        return tasks.stream()
                .map(TaskRow::exitCode)
                .filter(code -> code != null && job.status().isFinal() && (code == 0) == succeeded)
                .findFirst();
    }

    private static void add(Map<String, Double> hours, Resources requests, Duration held) {
        for (String name : requests.names()) {
            double amount =
                    Quantities.plain(name, requests.get(name)).doubleValue() / (Quantities.isBytes(name) ? GIB : 1);
            hours.merge(name, amount * held.toSeconds() / 3600, Double::sum);
        }
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    /** Nodes' clocks differ, so an end can seem to come before its start. */
    public static Duration between(Instant start, Instant end) {
        return Duration.between(start, later(start, end));
    }
}
