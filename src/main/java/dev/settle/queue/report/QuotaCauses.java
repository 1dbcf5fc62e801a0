package dev.settle.queue.report;

import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a job's queue has against it.
 *
 * @param queues those that exist
 * @param sawAll whether the sync could list every kind
 */
record QuotaCauses(List<QueueRow> queues, boolean sawAll) {
    List<Cause> of(JobRow job, Backlog backlog) {
        List<Cause> causes = new ArrayList<>();
        List<QueueRow> own = queues.stream().filter(queue -> queue.holds(job)).toList();
        if (job.inKueue() && own.stream().noneMatch(queue -> queue.quotaType() == QueueRow.Type.KUEUE_LOCAL)) {
            causes.add(missing("LocalQueue " + job.namespace() + "/" + job.localQueue()));
        } else if (!job.queue().isEmpty()
                && own.stream().allMatch(queue -> queue.quotaType() == QueueRow.Type.KUEUE_LOCAL)) {
            causes.add(missing((job.inKueue() ? "ClusterQueue " : "queue ") + job.queue()));
        }
        for (QueueRow queue : own) {
            if (queue.status() != QueueRow.State.OPEN) {
                causes.add(Cause.of(
                        "QueueClosed", "queue " + queue.title() + " is " + queue.status() + ": " + queue.message()));
            }
            if (queue.quotaType() == QueueRow.Type.VOLCANO
                    && queues.stream()
                            .anyMatch(other -> other.quotaType() == QueueRow.Type.VOLCANO
                                    && other.parent().equals(queue.name()))) {
                causes.add(Cause.of(
                        "QueueNotLeaf", "queue " + queue.name() + " has child queues, and only a leaf takes jobs"));
            }
            if (queue.quotaType() != QueueRow.Type.KUEUE_LOCAL && !(job.inKueue() && backlog.admitted())) {
                backlog.minimum()
                        .names()
                        .forEach(name -> shortage(queue, backlog, name).ifPresent(causes::add));
            }
        }
        return causes;
    }

    private Cause missing(String queue) {
        return Cause.of("QueueMissing", queue + " does not exist" + (sawAll ? "" : ", or may not be listed"));
    }

    private static Optional<Cause> shortage(QueueRow queue, Backlog backlog, String name) {
        long needs = backlog.minimum().get(name);
        String asks = "needs " + Quantities.describe(name, needs) + "; queue " + queue.name();
        if (needs == 0) {
            return Optional.empty();
        } else if (!queue.maxResources().has(name)) {
            return queue.quotaType() == QueueRow.Type.KUEUE && !name.equals(Quantities.PODS)
                    ? Optional.of(Cause.of(
                            "ResourceNotCovered",
                            name,
                            needs,
                            0,
                            asks + " has no quota of " + name + ", so it cannot admit it"))
                    : Optional.empty();
        }
        long max = queue.maxResources().get(name);
        // What is reserved for a job that was let in is its own to use.
        Resources own = backlog.admitted() ? queue.reserved().min(backlog.minimum()) : Resources.NONE;
        long free = Math.min(
                queue.maxResources().minus(queue.used()).get(name),
                Quantities.add(queue.free().get(name), queue.reserved().has(name) ? own.get(name) : 0));
        if (needs > max) {
            return Optional.of(Cause.of(
                    "LargerThanQuota",
                    name,
                    needs,
                    max,
                    asks + " allows " + Quantities.format(name, max) + " in all, so it can never start there"));
        } else if (needs > free) {
            return Optional.of(Cause.of(
                    "QuotaShort",
                    name,
                    needs,
                    free,
                    asks + " has " + Quantities.format(name, free) + " free of " + Quantities.format(name, max)
                            + ": short by " + Quantities.format(name, needs - free)));
        }
        return splitByFlavor(queue, backlog, name);
    }

    /** Kueue takes all that a set of alike pods needs of a resource from one flavor. */
    private static Optional<Cause> splitByFlavor(QueueRow queue, Backlog backlog, String name) {
        long needs = backlog.planned().stream()
                .mapToLong(set -> set.total().get(name))
                .max()
                .orElse(0);
        long most = queue.flavors().stream()
                .mapToLong(flavor -> flavor.free().get(name))
                .max()
                .orElse(Long.MAX_VALUE);
        return needs <= most
                ? Optional.empty()
                : Optional.of(Cause.of(
                        "QuotaSplit",
                        name,
                        needs,
                        most,
                        "needs " + Quantities.describe(name, needs) + " of one flavor; queue " + queue.name() + " has "
                                + Quantities.format(name, queue.free().get(name)) + " free, but at most "
                                + Quantities.format(name, most) + " in any one"));
    }
}
