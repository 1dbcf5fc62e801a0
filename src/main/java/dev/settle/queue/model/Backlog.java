package dev.settle.queue.model;

import java.util.List;

/**
 * The part of a job that waits.
 *
 * @param demand what it wants and does not hold, with a count of {@code pods}
 * @param minimum the part of that without which it cannot start
 * @param planned its pods by their templates; empty once it has pods
 * @param admitted whether its Workload or PodGroup has been given quota
 * @param message what Kueue or Volcano says about it
 */
public record Backlog(
        Resources demand, Resources minimum, List<PodSet> planned, boolean admitted, long priority, String message) {}
