package dev.settle.queue.model;

/**
 * Some alike pods.
 *
 * @param requests of each one
 */
public record PodSet(long count, Resources requests, Placement placement) {
    /** With a count of {@code pods}. */
    public Resources total() {
        return requests.plus(Resources.SLOT).times(count);
    }
}
