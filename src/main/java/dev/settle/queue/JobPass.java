package dev.settle.queue;

import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.observe.Census;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Stored;
import dev.settle.queue.store.Table;
import dev.settle.reconcile.Transition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One comparison of the stored jobs and tasks with the cluster's. */
final class JobPass {
    final List<Transition> announcements = new ArrayList<>();
    final List<Collector.Due> deletions = new ArrayList<>();
    /** The UIDs of the objects that say something that is not stored yet. */
    final Set<String> unstored = new HashSet<>();

    private final Survey survey;
    private final Delta delta;
    private final Optional<Collector> collector;
    private final History history;
    private final Map<String, JobRow> jobs;
    private final Map<String, TaskRow> tasks;

    JobPass(Survey survey, Stored stored, Delta delta, Optional<Collector> collector) {
        Census census = new Census(survey);
        this.survey = survey;
        this.delta = delta;
        this.collector = collector;
        this.history = new History(survey, census, StoredSync.now(survey.view()));
        this.jobs = stored.rows(Table.JOBS);
        this.tasks = stored.rows(Table.TASKS);
        census.jobs().forEach(this::compare);
        census.loosePods().forEach(pod -> putTask(pod, null));
        // A row that is marked as deleted is never read again, so that waits until its object's last word is stored.
        for (JobRow old : jobs.values()) {
            if (census.isGone(old) && !unstored.contains(old.uid())) {
                JobRow row = history.gone(old);
                delta.put(Table.JOBS, row);
                announcements.addAll(Announcements.ofDeleted(old, row));
            }
        }
        for (TaskRow old : tasks.values()) {
            if (census.isGone(old) && !unstored.contains(old.uid())) {
                delta.put(Table.TASKS, history.gone(old));
            }
        }
    }

    private void compare(LiveJob job) {
        boolean changed = false;
        for (LivePod pod : job.pods()) {
            changed |= putTask(pod, job.uid());
        }
        TaskRow asTask = tasks.get(job.uid());
        if (asTask != null && !asTask.jobUid().equals(job.uid())) {
            return; // A pod that a deleted job left behind is still that job's task.
        }
        JobRow old = jobs.get(job.uid());
        Matches matches = Matches.of(job.object());
        JobRow row = old;
        if (row == null || !matches.has(row, job)) {
            row = history.job(job, Optional.ofNullable(old));
            if (delta.put(Table.JOBS, row)) {
                changed = true;
                announcements.addAll(Announcements.of(Optional.ofNullable(old), row, job.object()));
            } else {
                matches.note(old, job);
            }
        }
        if (changed) {
            unstored.add(job.uid());
        }
        if (!job.spec().problem().isEmpty()) {
            survey.warn(row.title() + ": " + job.spec().problem());
        }
        if (collector.isPresent() && !survey.departed().contains(job.uid())) {
            collector.get().due(job, row, !changed, survey).ifPresent(deletions::add);
        }
    }

    /** A task stays with the job that it was first stored under. Returns whether its row changes. */
    private boolean putTask(LivePod pod, @Nullable String job) {
        TaskRow old = tasks.get(pod.uid());
        String owner = old == null ? job : old.jobUid();
        if (owner == null || (old != null && Matches.of(pod.object()).has(old))) {
            return false;
        } else if (delta.put(Table.TASKS, history.task(pod, owner, Optional.ofNullable(old)))) {
            unstored.add(pod.uid());
            return true;
        }
        Matches.of(pod.object()).note(old);
        return false;
    }
}
