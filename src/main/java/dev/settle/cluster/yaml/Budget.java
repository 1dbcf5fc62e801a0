package dev.settle.cluster.yaml;

import java.util.Optional;

/** How much one input may hold, over all its files. Bytes alone would not bound memory: {@code {}} takes two. */
public final class Budget {
    static final int MAX_BYTES = 32 << 20;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_VALUES = 2_000_000;
    private static final int MAX_CONTAINERS = 400_000;

    private int bytes;
    private int values;
    private int containers;

    int bytesLeft() {
        return MAX_BYTES - bytes;
    }

    void spendBytes(int count) {
        bytes += count;
    }

    /** Accounts for one more key or value, and says which limit that breaks. */
    Optional<String> spendValue(int depth) {
        if (depth > MAX_DEPTH) {
            return Optional.of("nested more than 100 levels deep");
        }
        return ++values > MAX_VALUES
                ? Optional.of("more than 2 million keys and values; split the input")
                : Optional.empty();
    }

    Optional<String> spendContainer() {
        return ++containers > MAX_CONTAINERS
                ? Optional.of("more than 400,000 mappings and lists; split the input")
                : Optional.empty();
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
