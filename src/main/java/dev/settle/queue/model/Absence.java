package dev.settle.queue.model;

import java.time.Instant;

/**
 * A kind that has stored rows, and that the cluster does not serve.
 *
 * @param lastSeen the time of the sync before the first that missed it
 * @param since the time of the first sync that missed it
 */
public record Absence(String kind, Instant lastSeen, Instant since) {}
