package dev.settle.queue.report;

import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import java.util.Comparator;
import java.util.List;

/** The order in which a queue's jobs wait: by priority, then by age. Fair sharing and backfill can depart from it. */
public final class Line {
    private Line() {}

    /** @param jobs oldest first */
    public static List<JobRow> waiting(List<JobRow> jobs) {
        return jobs.stream()
                .filter(Line::waits)
                .sorted(Comparator.comparingLong(Line::priority).reversed())
                .toList();
    }

    /** Whether it has yet to be let in. A job whose pods are all placed is past its queue, even if they cannot start. */
    public static boolean waits(JobRow job) {
        Backlog backlog = job.backlog();
        return job.status() == Status.PENDING
                && backlog != null
                && !backlog.admitted()
                && !backlog.demand().isZero();
    }

    private static long priority(JobRow job) {
        return job.backlog() == null ? 0 : job.backlog().priority();
    }
}
