package dev.settle.queue;

import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.observe.Census;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Stored;
import dev.settle.queue.store.Table;
import dev.settle.reconcile.Transition;
import dev.settle.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps the history of jobs and their tasks, and deletes finished jobs if it is asked to. */
final class JobSync extends StoredSync {
    private final Optional<Collector> collector;
    private final boolean announces;

    JobSync(Ledger ledger, String homeNamespace, Optional<Collector> collector) {
        super(ledger, Book.JOBS, homeNamespace);
        this.collector = collector;
        this.announces = !ledger.isSnapshot();
    }

    @Override
    Extras compare(Survey survey, Stored stored, Delta delta) {
        Census census = new Census(survey);
        History history = new History(survey, census, now(survey.view()));
        Map<String, JobRow> jobs = stored.rows(Table.JOBS);
        Map<String, TaskRow> tasks = stored.rows(Table.TASKS);
        List<Transition> announcements = new ArrayList<>();
        List<Collector.Due> deletions = new ArrayList<>();
        for (LiveJob job : census.jobs()) {
            String uid = job.object().uid();
            TaskRow asTask = tasks.get(uid);
            // A pod that a deleted job left behind is still that job's task.
            boolean orphan = asTask != null && !asTask.jobUid().equals(uid);
            boolean changed = putTasks(job.pods(), Optional.of(uid), tasks, history, delta);
            if (orphan) {
                continue;
            }
            Optional<JobRow> old = Optional.ofNullable(jobs.get(uid));
            JobRow row = history.job(job, old);
            changed |= delta.put(Table.JOBS, row);
            if (!job.spec().problem().isEmpty()) {
                survey.warn(row.title() + ": " + job.spec().problem());
            }
            if (announces && changed) {
                announcements.addAll(Announcements.of(old, row, job.object()));
            }
            boolean isStored = !changed;
            collector.flatMap(rules -> rules.due(job, row, isStored, survey)).ifPresent(deletions::add);
        }
        putTasks(census.loosePods(), Optional.empty(), tasks, history, delta);
        for (JobRow old : jobs.values()) {
            if (census.isGone(old)) {
                JobRow row = history.gone(old);
                delta.put(Table.JOBS, row);
                announcements.addAll(announces ? Announcements.ofDeleted(old, row) : List.of());
            }
        }
        tasks.values().stream().filter(census::isGone).forEach(task -> delta.put(Table.TASKS, history.gone(task)));
        return new Extras(announcements, deletions);
    }

    /** A task stays with the job that it was first stored under. Returns whether any row changes. */
    private static boolean putTasks(
            List<LivePod> pods, Optional<String> job, Map<String, TaskRow> tasks, History history, Delta delta) {
        boolean changed = false;
        for (LivePod pod : pods) {
            Optional<TaskRow> old = Optional.ofNullable(tasks.get(pod.uid()));
            Optional<String> owner = old.isPresent() ? Optional.of(old.get().jobUid()) : job;
            changed |= owner.isPresent() && delta.put(Table.TASKS, history.task(pod, owner.get(), old));
        }
        return changed;
    }

    @Override
    boolean collects() {
        return collector.isPresent();
    }

    @Override
    String summary(Stored stored) {
        return Prose.count(stored.rows(Table.JOBS).size(), "job") + ", "
                + Prose.count(stored.rows(Table.TASKS).size(), "task");
    }
}
