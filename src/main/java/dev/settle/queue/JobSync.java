package dev.settle.queue;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.observe.Watched;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Stored;
import dev.settle.queue.store.Table;
import dev.settle.text.Prose;
import java.util.List;
import java.util.Optional;

/** Keeps the history of jobs and their tasks, and deletes finished jobs if it is asked to. */
final class JobSync extends StoredSync {
    private final Optional<Collector> collector;
    private final boolean watches;

    JobSync(Ledger ledger, String homeNamespace, Optional<Collector> collector) {
        super(ledger, Book.JOBS, homeNamespace);
        this.collector = collector;
        this.watches = !ledger.isSnapshot();
    }

    @Override
    public void departed(KubeObject last) {
        if (watches) {
            departures.add(last);
        }
    }

    @Override
    Extras compare(Survey survey, Stored stored, Delta delta) {
        JobPass pass = new JobPass(survey, stored, delta, collector);
        survey.departed().stream().filter(uid -> !pass.unstored.contains(uid)).forEach(departures::forget);
        return new Extras(watches ? pass.announcements : List.of(), pass.deletions);
    }

    @Override
    void keepWatching(Survey survey) {
        Watched.jobKinds().forEach(survey::list);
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
