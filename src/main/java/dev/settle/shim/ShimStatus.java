package dev.settle.shim;

import dev.settle.cluster.Doc;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record ShimStatus(
        @Doc("Nodes that match the selector.") int nodes,
        @Doc("Of those, the ones labelled provisioned.") int nodesReady,

        @Doc("Of those, the ones that have this spec's archive and options.")
        int nodesUpToDate,

        @Doc("Nodes where the install or the removal failed, or cannot be made.")
        int nodesFailed,

        @Doc("When settle first saw this Shim. No node that joined later is adopted by its label.") @Nullable
        Instant drivenSince,

        @Doc("Where a rolling rollout stopped. It stays stopped even if that node is replaced.") @Nullable
        Halt halt) {

    public record Halt(
            String node,

            @Doc("A digest of the archives, the options and the retry request.")
            String attempt) {}
}
