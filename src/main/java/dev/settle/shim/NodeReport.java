package dev.settle.shim;

import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.View;
import java.util.List;

/**
 * One line of {@code shim status}.
 *
 * @param state the node's label, or "none"
 */
public record NodeReport(String node, String state, boolean upToDate, String job, String message) {
    public static List<NodeReport> of(KubeObject object, View view) {
        Shim shim = Shim.of(object);
        return new Survey(shim, view)
                .all().stream()
                        .map(placement -> new NodeReport(
                                placement.node().name(),
                                placement.label().isEmpty() ? "none" : placement.label(),
                                placement.is(Placement.Standing.CURRENT) || placement.is(Placement.Standing.TO_ADOPT),
                                placement
                                        .node()
                                        .recordOf(shim)
                                        .map(NodeRecord::job)
                                        .orElse(""),
                                messageOf(shim, placement)))
                        .toList();
    }

    private static String messageOf(Shim shim, Placement placement) {
        return switch (placement.standing()) {
            case CURRENT, TO_ADOPT -> placement.isAdopted(shim) ? "adopted by label" : "";
            case TO_INSTALL -> placement.node().ready() ? "to be installed" : "to be installed, once it is Ready";
            case TO_REMOVE -> "to be removed";
            case BUSY -> "under way";
            case FAILED, UNSUPPORTED, UNRELATED -> placement.problem();
        };
    }
}
