package dev.settle.queue.observe;

import dev.settle.queue.model.QueueRow;
import java.util.List;
import java.util.stream.Stream;

/** The queues of every system that a cluster has. */
public final class Queues {
    private Queues() {}

    /** Usage is the sum over all namespaces, so it needs the right to list every pod. */
    public static List<QueueRow> rows(Survey survey) {
        if (Stream.of(QueueRow.Type.values())
                .allMatch(type -> survey.list(kindOf(type)).objects().isEmpty())) {
            return List.of();
        }
        survey.list(Watched.NODES); // While the other syncs list the jobs and the pods.
        survey.require(Watched.PODS);
        Census census = new Census(survey);
        return Stream.concat(VolcanoQueues.rows(survey, census).stream(), KueueQueues.rows(survey, census).stream())
                .toList();
    }

    public static Watched kindOf(QueueRow.Type type) {
        return switch (type) {
            case VOLCANO -> Watched.QUEUES;
            case ELASTIC -> Watched.ELASTIC_QUOTAS;
            case KUEUE -> Watched.CLUSTER_QUEUES;
            case KUEUE_LOCAL -> Watched.LOCAL_QUEUES;
        };
    }
}
