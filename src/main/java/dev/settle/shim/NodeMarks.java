package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.job.NodeLock;
import dev.settle.reconcile.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The writes to a node. Each sets the label, the record and the lock together, on the version that was read. */
record NodeMarks(Shim shim, ShimNode node) {
    static final String PENDING = "pending";
    static final String PROVISIONED = "provisioned";
    static final String FAILED = "failed";
    static final String UNINSTALL = "uninstall";
    static final List<String> LABELS = List.of(PENDING, PROVISIONED, FAILED, UNINSTALL);

    Change begun(NodeRecord record) {
        return mark(
                record.isRemoval() ? UNINSTALL : unlessServing(record, PENDING),
                record.text(),
                NodeLock.heldBy(shim.object()));
    }

    Change provisioned(NodeRecord record) {
        Change.Patch patch = mark(PROVISIONED, record.succeeded().text(), unlocked());
        otherTaints().ifPresent(taints -> patch.body().set("spec", Json.object("taints", taints)));
        return patch;
    }

    Change removed() {
        return mark(Json.REMOVE, Json.REMOVE, unlocked());
    }

    /** @param keepLock while a Job that could still start has not been deleted */
    Change failed(NodeRecord record, boolean keepLock) {
        return mark(
                unlessServing(record, FAILED), record.text(), keepLock ? NodeLock.heldBy(shim.object()) : unlocked());
    }

    Change released() {
        return Change.mark(node.object(), Map.of(), Map.of(NodeLock.KEY, Json.REMOVE));
    }

    /** The node's taints without the start-up taint; empty if it does not have that. */
    Optional<List<JsonNode>> otherTaints() {
        if (shim.spec().startupTaint() == null) {
            return Optional.empty();
        }
        List<JsonNode> taints = Json.items(node.object().at("/spec/taints"));
        List<JsonNode> others = taints.stream()
                .filter(taint -> !taint.path("key").asText().equals(shim.spec().startupTaint()))
                .toList();
        return others.size() < taints.size() ? Optional.of(others) : Optional.empty();
    }

    /**
     * A node that has the shim keeps its label through an upgrade, and after one that was rolled back. Its pods select
     * that label, and a kubelet that restarts fails the pods whose selector no longer matches.
     */
    private String unlessServing(NodeRecord record, String label) {
        return !record.isRemoval()
                        && node.object()
                                .label(shim.name())
                                .filter(PROVISIONED::equals)
                                .isPresent()
                ? PROVISIONED
                : label;
    }

    /** Someone else's lock stays. */
    private Object unlocked() {
        return node.object()
                .annotation(NodeLock.KEY)
                .filter(lock -> !NodeLock.isHeld(node.object(), shim.object()))
                .<Object>map(lock -> lock)
                .orElse(Json.REMOVE);
    }

    private Change.Patch mark(Object label, Object record, Object lock) {
        return Change.mark(
                node.object(),
                Map.of(shim.name(), label),
                Map.of(NodeRecord.PREFIX + shim.name(), record, NodeLock.KEY, lock));
    }
}
