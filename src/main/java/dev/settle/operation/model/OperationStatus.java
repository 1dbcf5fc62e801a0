package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.cluster.KubeObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where an operation stands. */
public record OperationStatus(
        @Nullable Phase phase,
        @Nullable Instant startTime,
        @Doc("Set only on success.") @Nullable Instant completionTime,
        boolean paused,
        @Nullable String errorReason,
        @Nullable String errorMessage,
        int groups,
        int runningGroups,
        int succeededGroups,
        int failedGroups,
        int invalidGroups,

        @Doc("Stands for the spec that the work began with.") @Nullable
        String specDigest,

        @Doc("Stands for the spec and retry request with which the plan was refused.") @Nullable
        String refusedAt,

        @Doc("What runs where, as decided at the start.") @Nullable
        Plan plan,

        @Doc("The folder on each node that holds its backups.") @Nullable
        String backups,

        @Doc("How an operation that succeeded ended.") @Nullable
        Summary summary) {

    /** Whether this group is one that the operation planned. */
    public static boolean expects(KubeObject operation, KubeObject group) {
        Plan plan = of(operation).plan();
        return plan != null
                && plan.groups().stream()
                        .anyMatch(planned -> planned.objectName(operation).equals(group.name()));
    }

    public static OperationStatus of(KubeObject operation) {
        return operation.status(OperationStatus.class);
    }
}
