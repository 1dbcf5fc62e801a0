package dev.settle.queue.observe;

import dev.settle.queue.model.Resources;
import java.util.Optional;

/**
 * Which queue a job is in, and what its Workload or PodGroup says.
 *
 * @param localQueue empty unless the queue is Kueue's
 * @param ticket the UID of its Workload or PodGroup; empty if it has none
 * @param demand what Kueue counts for it
 * @param minimum what Volcano needs for it to start
 */
public record Membership(
        String queue,
        String localQueue,
        String ticket,
        boolean admitted,
        long priority,
        String message,
        Optional<Resources> demand,
        Optional<Resources> minimum) {

    static Membership of(String queue, String localQueue) {
        return new Membership(queue, localQueue, "", false, 0, "", Optional.empty(), Optional.empty());
    }

    /** Empty unless the queue is Volcano's or an elastic quota. */
    String volcanoQueue() {
        return localQueue.isEmpty() ? queue : "";
    }
}
