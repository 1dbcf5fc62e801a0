package dev.settle.queue.store;

import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.Row;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a store holds about one cluster, for reports. */
public record Archive(Store store, String cluster) {
    private static final int IDS_PER_QUERY = 500;
    private static final Comparator<PodRow> POD_ORDER = Comparator.comparing(PodRow::nodeName)
            .thenComparing(PodRow::namespace)
            .thenComparing(PodRow::name);

    /**
     * Which jobs to read. An empty text or list matches all.
     *
     * @param queue the name of a queue or of a LocalQueue
     * @param since leaves out the jobs that finished before it
     */
    public record JobFilter(
            String namespace, List<String> names, String queue, List<Status> statuses, Optional<Instant> since) {
        public static final JobFilter ALL = new JobFilter("", List.of(), "", List.of(), Optional.empty());

        public static JobFilter named(String namespace, String name) {
            return new JobFilter(namespace, List.of(name), "", List.of(), Optional.empty());
        }
    }

    public Stamp stamp(Book book) throws StoreException {
        return store.read(Stamp.NEVER, sql -> Stamp.read(sql, cluster, book));
    }

    /** Oldest first. */
    public List<JobRow> jobs(JobFilter filter) throws StoreException {
        Where where = Where.ANY
                .andIn("namespace", filter.namespace().isEmpty() ? List.of() : List.of(filter.namespace()))
                .andIn("name", filter.names())
                .andIn(
                        "status",
                        filter.statuses().stream().map(Status::toString).toList());
        if (!filter.queue().isEmpty()) {
            where = where.and("queue = ? OR local_queue = ?", filter.queue(), filter.queue());
        }
        if (filter.since().isPresent()) {
            where = where.and(
                    "finished_at IS NULL OR finished_at >= ?",
                    filter.since().get().getEpochSecond());
        }
        return jobs(where);
    }

    /** The unfinished jobs that are in a queue, oldest first. */
    public List<JobRow> queuedJobs() throws StoreException {
        return jobs(Table.JOBS.live().and("finished_at IS NULL").and("queue <> '' OR local_queue <> ''"));
    }

    private List<JobRow> jobs(Where where) throws StoreException {
        // Of two jobs that had one name within a second, the one that is gone came first.
        return select(
                Table.JOBS,
                where,
                Comparator.comparing(JobRow::createdAt)
                        .thenComparing(JobRow::namespace)
                        .thenComparing(JobRow::name)
                        .thenComparing(JobRow::deletedAt, Comparator.nullsLast(Comparator.naturalOrder())));
    }

    public List<JobRow> jobs(List<String> uids) throws StoreException {
        return selectAll(Table.JOBS, "uid", uids, Comparator.comparing(JobRow::title));
    }

    /** Each job's tasks are in order of name. */
    public List<TaskRow> tasks(List<JobRow> jobs) throws StoreException {
        return selectAll(
                Table.TASKS, "job_uid", jobs.stream().map(JobRow::uid).toList(), Comparator.comparing(TaskRow::name));
    }

    /** With those that were deleted. */
    public List<QueueRow> queues() throws StoreException {
        return select(
                Table.QUEUES,
                Where.ANY,
                Comparator.comparing(QueueRow::quotaType).thenComparing(QueueRow::title));
    }

    public List<NodeRow> nodes() throws StoreException {
        return select(Table.NODES, Where.ANY, Comparator.comparing(NodeRow::name));
    }

    public List<PodRow> podsOn(List<String> nodes) throws StoreException {
        return selectAll(Table.PODS, "node_name", nodes, POD_ORDER);
    }

    public List<PodRow> pendingPods(String namespace) throws StoreException {
        return pods(Where.ANY.and("namespace = ?", namespace).and("status = ?", Status.PENDING.toString()));
    }

    public Optional<PodRow> pod(String namespace, String name) throws StoreException {
        return pods(Where.ANY.and("namespace = ?", namespace).and("name = ?", name)).stream()
                .findFirst();
    }

    private List<PodRow> pods(Where where) throws StoreException {
        return select(Table.PODS, where, POD_ORDER);
    }

    private <R extends Row> List<R> selectAll(Table<R> table, String column, List<String> values, Comparator<R> order)
            throws StoreException {
        List<R> rows = new ArrayList<>();
        for (int from = 0; from < values.size(); from += IDS_PER_QUERY) {
            rows.addAll(select(
                    table,
                    Where.ANY.andIn(column, values.subList(from, Math.min(values.size(), from + IDS_PER_QUERY))),
                    order));
        }
        return rows;
    }

    /** Sorted here, because the two databases collate text differently. */
    private <R extends Row> List<R> select(Table<R> table, Where where, Comparator<R> order) throws StoreException {
        return store.read(List.<R>of(), sql -> table.select(sql, cluster, where)).stream()
                .sorted(order)
                .toList();
    }
}
