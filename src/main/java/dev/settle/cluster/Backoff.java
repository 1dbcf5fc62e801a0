package dev.settle.cluster;

import java.time.Duration;

/** Waits that double with each failure in a row. */
public record Backoff(Duration first, Duration longest) {
    /** For a server that is away: short enough to be back well within a Lease's time. */
    public static final Backoff RECONNECT = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(2));

    /** The wait after this many failures, counted from one. */
    public Duration after(int failures) {
        Duration doubled = first.multipliedBy(1L << Math.min(Math.max(failures - 1, 0), 30));
        return doubled.compareTo(longest) < 0 ? doubled : longest;
    }

    /** The same, but no shorter than the server asked for. */
    public Duration after(int failures, ApiException cause) {
        Duration own = after(failures);
        return own.compareTo(cause.retryAfter()) > 0 ? own : cause.retryAfter();
    }
}
