package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.cluster.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a group stands. */
public record GroupStatus(
        @Nullable Phase phase,
        @Nullable Instant startTime,
        @Doc("Set only on success.") @Nullable Instant completionTime,
        boolean paused,
        @Nullable String errorReason,
        @Nullable String errorMessage,
        int nodes,
        int runningNodes,
        int succeededNodes,
        int failedNodes,
        int invalidNodes,

        @Doc("This many nodes at the front of the list are done, and are not looked at again.")
        int leadingDone,

        @Doc("Of a group that no operation owns: stands for the spec that it began with.") @Nullable
        String specDigest,

        @Doc("Stands for the spec and retry request with which it could not go on.") @Nullable
        String refusedAt,

        @Doc("Why the API server last refused one of its tasks.") @Nullable
        String refusal,

        @Doc("Of a group that no operation owns: its nodes, as chosen at the start, with commas between.") @Nullable
        String nodeSet,

        @Doc("How a group that succeeded ended.") @Nullable Summary summary) {

    private record Members(List<String> inOrder, Set<String> all) {}

    public static GroupStatus of(KubeObject group) {
        return group.status(GroupStatus.class);
    }

    /** The nodes of a group, in the order of the work. */
    public static List<String> members(KubeObject group) {
        return read(group).inOrder();
    }

    /** Whether this is the one task that the group has for one of its nodes. */
    public static boolean expects(KubeObject group, KubeObject task) {
        String node = TaskSpec.node(task);
        return read(group).all().contains(node) && task.name().equals(Kinds.childName(group, node));
    }

    private static Members read(KubeObject group) {
        return group.derive(Members.class, object -> {
            String chosen = of(object).nodeSet();
            List<String> names = chosen == null ? GroupSpec.of(object).nodeNames() : List.of(chosen.split(",", -1));
            return new Members(names, Set.copyOf(names));
        });
    }
}
