package dev.settle.operation;

import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.GroupStatus;
import java.util.BitSet;

/**
 * The members of a group whose tasks are known to be done, which they then stay. The status counts only those at the
 * front, and only every few seconds; behind one slow node, every pass would read all the others again.
 *
 * <p>It lives as long as one version of the group does, and losing it costs only those reads.
 */
final class SeenDone {
    private final BitSet positions = new BitSet();

    private SeenDone(KubeObject group) {
        int members = GroupStatus.members(group).size();
        positions.set(0, Math.min(GroupStatus.of(group).leadingDone(), members));
    }

    static SeenDone of(KubeObject group) {
        return group.derive(SeenDone.class, SeenDone::new);
    }

    /** A copy, since the group and its operation make their passes at the same time. */
    synchronized BitSet positions() {
        return (BitSet) positions.clone();
    }

    synchronized void add(BitSet done) {
        positions.or(done);
    }
}
