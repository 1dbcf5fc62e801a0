package dev.settle.queue.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod that has not ended, whether or not it belongs to a job.
 *
 * @param nodeName empty until it is scheduled
 * @param message why it is pending, if it is
 * @param parts what its requests are made of; empty if they are just the sum of its containers'
 * @param placement null once it has a node
 */
public record PodRow(
        String uid,
        String namespace,
        String name,
        String nodeName,
        Status status,
        String reason,
        String message,
        Resources requests,
        Map<String, String> parts,
        @Nullable Placement placement)
        implements Row {}
