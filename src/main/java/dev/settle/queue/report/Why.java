package dev.settle.queue.report;

import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.PodSet;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Stamp;
import dev.settle.queue.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Why a job or a pod waits: first what can be worked out in numbers, then what the schedulers themselves say. */
public record Why(Archive archive) {
    private static final Set<String> PULL_FAILURES =
            Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");

    /** Empty if nothing of it waits. */
    public List<Cause> of(JobRow job) throws StoreException {
        if (job.status() != Status.PENDING && job.status() != Status.RUNNING) {
            return List.of();
        }
        List<TaskRow> pending = archive.tasks(List.of(job)).stream()
                .filter(task -> task.status() == Status.PENDING)
                .toList();
        Backlog backlog = job.backlog();
        List<Cause> causes = new ArrayList<>();
        if (backlog != null) {
            causes.addAll(inQueue(job, backlog));
            Set<String> uids = pending.stream().map(TaskRow::uid).collect(Collectors.toSet());
            causes.addAll(onNodes(archive.pendingPods(job.namespace()).stream()
                    .filter(pod -> uids.contains(pod.uid()))
                    .toList()));
            causes.addAll(ofTemplates(job, backlog));
            if (!backlog.message().isEmpty()) {
                causes.add(
                        Cause.of("QueueSays", (job.inKueue() ? "Kueue" : "Volcano") + " says: " + backlog.message()));
            }
        }
        // Alike pods say the same, so one of each reason is enough.
        Map<String, TaskRow> byReason = new LinkedHashMap<>();
        pending.forEach(
                task -> byReason.putIfAbsent(task.reason() + task.nodeName().isEmpty(), task));
        byReason.values()
                .forEach(task -> causes.addAll(ownWords(task.name(), task.nodeName(), task.reason(), task.message())));
        if (causes.isEmpty() && (backlog != null || !pending.isEmpty())) {
            causes.add(
                    pending.isEmpty()
                            ? Cause.of(
                                    "NoPods",
                                    "it has no waiting pods, and no queue or node is in its way; its controller's Events may say more")
                            : nothingFound());
        }
        return causes.stream().distinct().toList();
    }

    public List<Cause> of(PodRow pod) throws StoreException {
        if (pod.status() != Status.PENDING) {
            return List.of();
        }
        List<Cause> causes = new ArrayList<>(onNodes(List.of(pod)));
        causes.addAll(ownWords(pod.name(), pod.nodeName(), pod.reason(), pod.message()));
        return causes.isEmpty() ? List.of(nothingFound()) : causes;
    }

    private static Cause nothingFound() {
        return Cause.of("NotScheduledYet", "no queue or node is in its way, and its scheduler has said nothing yet");
    }

    private List<Cause> inQueue(JobRow job, Backlog backlog) throws StoreException {
        List<Cause> causes = new ArrayList<>();
        boolean suspended = job.reason().equals(JobRow.SUSPENDED);
        if (job.reason().equals(JobRow.ABORTED)) {
            return List.of(Cause.of("Aborted", "it is aborted, and waits to be resumed"));
        } else if (suspended && !job.inKueue()) {
            causes.add(Cause.of("Suspended", "it is suspended, and waits to be resumed"));
        } else if (suspended && backlog.admitted() && backlog.message().isEmpty()) {
            causes.add(Cause.of(
                    "AdmittedButSuspended", "Kueue has admitted it and it holds quota, yet it is still suspended"));
        }
        Stamp queues = archive.stamp(Book.QUEUES);
        if (queues.revision() > 0) {
            causes.addAll(new QuotaCauses(
                            archive.queues().stream()
                                    .filter(queue -> queue.deletedAt() == null)
                                    .toList(),
                            queues.warnings().isEmpty())
                    .of(job, backlog));
        }
        List<JobRow> line = archive.queuedJobs().stream()
                .filter(other ->
                        !job.queue().isEmpty() && other.queue().equals(job.queue()) && other.inKueue() == job.inKueue())
                .toList();
        List<JobRow> waiting = Line.waiting(line);
        int ahead = waiting.stream().map(JobRow::uid).toList().indexOf(job.uid());
        if (ahead > 0) {
            causes.add(Cause.of(
                    "InLine",
                    "it is number " + (ahead + 1) + " of " + waiting.size() + " waiting in queue " + job.queue()
                            + "; the first is " + waiting.get(0).title()));
        }
        if (causes.isEmpty() && suspended && backlog.message().isEmpty()) {
            causes.add(Cause.of("NotAdmittedYet", "no lack of quota was found, and Kueue has not admitted it yet"));
        }
        return causes;
    }

    private List<Cause> ofTemplates(JobRow job, Backlog backlog) throws StoreException {
        boolean held = List.of(JobRow.SUSPENDED, JobRow.ABORTED).contains(job.reason());
        return onNodes(backlog.planned(), held ? NodeCauses.Stage.HELD : NodeCauses.Stage.PLANNED);
    }

    private List<Cause> onNodes(List<PodRow> pods) throws StoreException {
        Map<PodSet, Long> alike = new LinkedHashMap<>();
        for (PodRow pod : pods) {
            if (pod.placement() != null) {
                alike.merge(new PodSet(1, pod.requests(), pod.placement()), 1L, Long::sum);
            }
        }
        List<PodSet> sets = new ArrayList<>();
        alike.forEach((one, count) -> sets.add(new PodSet(count, one.requests(), one.placement())));
        return onNodes(sets, NodeCauses.Stage.CREATED);
    }

    private List<Cause> onNodes(List<PodSet> sets, NodeCauses.Stage stage) throws StoreException {
        if (sets.isEmpty() || archive.stamp(Book.NODES).revision() == 0) {
            return List.of();
        }
        List<NodeRow> nodes = archive.nodes();
        return sets.stream()
                .flatMap(set -> NodeCauses.of(set, stage, nodes).stream())
                .toList();
    }

    private static List<Cause> ownWords(String pod, String node, String reason, String message) {
        if (node.isEmpty()) {
            return message.isEmpty() ? List.of() : List.of(Cause.of("SchedulerSays", "the scheduler says: " + message));
        } else if (message.isEmpty()) {
            return List.of(Cause.of(
                    "Starting",
                    "pod " + pod + " is starting on node " + node + "; its Events tell of volumes and pulls"));
        }
        return List.of(
                Cause.of(PULL_FAILURES.contains(reason) ? "ImagePull" : "CannotStart", "pod " + pod + ", " + message));
    }
}
