package dev.settle.queue.store;

import java.util.List;
import java.util.Locale;

/** The tables that one sync keeps. They change together, under one revision. */
public enum Book {
    JOBS,
    QUEUES,
    NODES;

    List<Table<?>> tables() {
        return switch (this) {
            case JOBS -> List.of(Table.JOBS, Table.TASKS);
            case QUEUES -> List.of(Table.QUEUES);
            case NODES -> List.of(Table.NODES, Table.PODS);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
