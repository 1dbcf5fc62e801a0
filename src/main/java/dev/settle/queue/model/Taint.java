package dev.settle.queue.model;

/** A taint that keeps new pods off a node unless they tolerate it. */
public record Taint(String key, String value, String effect) {
    /** What the scheduler takes a cordon for. */
    public static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
