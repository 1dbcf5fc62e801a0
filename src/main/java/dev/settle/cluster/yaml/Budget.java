package dev.settle.cluster.yaml;

import java.util.Optional;

/** How much one input may hold, over all its files. Bytes alone would not bound memory: {@code {}} takes two. */
public final class Budget {
    static final int MAX_BYTES = 32 << 20;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_VALUES = 2_000_000;
    private static final int MAX_CONTAINERS = 400_000;

    // Roughly what each takes of the heap. The text is held several times over while it is decoded.
    private static final long BYTE_COST = 4;
    private static final long VALUE_COST = 100;
    private static final long CONTAINER_COST = 200;

    private final long heap;
    private int bytes;
    private int values;
    private int containers;

    public Budget() {
        this(Runtime.getRuntime().maxMemory());
    }

    Budget(long heap) {
        this.heap = heap;
    }

    int bytesLeft() {
        return MAX_BYTES - bytes;
    }

    Optional<String> spendBytes(int count) {
        bytes += count;
        return lackOfMemory();
    }

    /** Accounts for one more key or value, and says which limit that breaks. */
    Optional<String> spendValue(int depth) {
        if (depth > MAX_DEPTH) {
            return Optional.of("nested more than 100 levels deep");
        }
        return ++values > MAX_VALUES
                ? Optional.of("more than 2 million keys and values; split the input")
                : lackOfMemory();
    }

    Optional<String> spendContainer() {
        return ++containers > MAX_CONTAINERS
                ? Optional.of("more than 400,000 mappings and lists; split the input")
                : Optional.empty();
    }

    /** A small heap fills before the limits are reached, and the collector would then take long to give up. */
    private Optional<String> lackOfMemory() {
        return BYTE_COST * bytes + VALUE_COST * values + CONTAINER_COST * containers > heap / 3 * 2
                ? Optional.of(heapTooSmall())
                : Optional.empty();
    }

    String heapTooSmall() {
        return "too much input for a heap of " + (heap >> 20) + " MiB; split it, or raise -Xmx in SETTLE_JAVA_OPTS";
    }

    /** Gives back what a failed attempt spent. */
    Runnable mark() {
        int valuesBefore = values;
        int containersBefore = containers;
        return () -> {
            values = valuesBefore;
            containers = containersBefore;
        };
    }
}
