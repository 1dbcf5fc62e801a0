package dev.settle.queue;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.observe.Watched;
import dev.settle.reconcile.Transition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The starts and ends of queued jobs, for subscribers. A job has at most one of each. */
final class Announcements {
    private Announcements() {}

    static List<Transition> of(Optional<JobRow> old, JobRow row, KubeObject object) {
        List<Transition> news = new ArrayList<>();
        if (row.queue().isEmpty()) {
            return news;
        }
        if (row.activatedAt() != null && old.map(JobRow::activatedAt).isEmpty()) {
            news.add(new Transition(
                    row.uid() + "/start",
                    QueueFeature.NAME,
                    Transition.Phase.STARTED,
                    object,
                    "Started",
                    "started in queue " + row.queue(),
                    row.activatedAt()));
        }
        if (row.finishedAt() != null && old.map(JobRow::finishedAt).isEmpty()) {
            boolean succeeded = row.status() == Status.SUCCEEDED;
            news.add(new Transition(
                    row.uid() + "/end",
                    QueueFeature.NAME,
                    succeeded ? Transition.Phase.SUCCEEDED : Transition.Phase.FAILED,
                    object,
                    row.reason().isEmpty() ? (succeeded ? "Succeeded" : "Failed") : row.reason(),
                    row.status() + " in queue " + row.queue() + (row.message().isEmpty() ? "" : ": " + row.message()),
                    // Of a job that vanished, the news is that it is gone.
                    Objects.requireNonNullElse(row.deletedAt(), row.finishedAt())));
        }
        return news;
    }

    /** The object is gone, so what was stored of it stands in. */
    static List<Transition> ofDeleted(JobRow old, JobRow row) {
        String version = row.apiVersion().substring(row.apiVersion().indexOf('/') + 1);
        String plural = Watched.jobKind(row.group(), row.kind()).orElseThrow().plural();
        KubeObject object = KubeObject.of(
                        new Kind(row.group(), version, row.kind(), plural, true).ref(row.namespace(), row.name()))
                .withMetadata("uid", row.uid())
                .withLabels(row.labels());
        return of(Optional.of(old), row, object);
    }
}
