package dev.settle.queue.model;

import java.util.List;
import java.util.Map;

/**
 * A node, and what its pods request of it.
 *
 * @param cardType the model of its GPUs, if PaddleFlow's annotations name one
 */
public record NodeRow(
        String uid,
        String name,
        String ip,
        boolean ready,
        boolean cordoned,
        String cardType,
        Map<String, String> labels,
        List<Taint> taints,
        Resources allocatable,
        Resources used)
        implements Row {

    public NodeRow using(Resources requested) {
        return new NodeRow(uid, name, ip, ready, cordoned, cardType, labels, taints, allocatable, requested);
    }

    /** In PaddleFlow's words. */
    public String status() {
        return cordoned ? "Unschedulable" : ready ? "Ready" : "NotReady";
    }

    public boolean takesPods() {
        return ready && !cordoned;
    }

    /** What is not requested, whether or not a pod could have it. */
    public Resources spare() {
        return allocatable.minus(used);
    }

    public Resources free() {
        return takesPods() ? spare() : allocatable.times(0);
    }
}
