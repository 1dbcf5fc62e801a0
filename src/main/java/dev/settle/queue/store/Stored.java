package dev.settle.queue.store;

import dev.settle.queue.model.Row;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** A book at one revision, without the rows of objects that are gone. */
public final class Stored {
    public static final Stored EMPTY = new Stored(Stamp.NEVER, Map.of());

    private final Stamp stamp;
    private final Map<Table<?>, Map<String, Row>> tables;

    Stored(Stamp stamp, Map<Table<?>, Map<String, Row>> tables) {
        this.stamp = stamp;
        this.tables = tables;
    }

    public Stamp stamp() {
        return stamp;
    }

    /** By UID. */
    @SuppressWarnings("unchecked") // Rows are only ever filed under their own table.
    public <R extends Row> Map<String, R> rows(Table<R> table) {
        return Collections.unmodifiableMap((Map<String, R>) tables.getOrDefault(table, Map.of()));
    }

    /** The book as it is once these changes are written. */
    public Stored after(Delta delta, Stamp next) {
        Map<Table<?>, Map<String, Row>> changed = new HashMap<>(tables);
        delta.edits().forEach((table, edits) -> {
            Map<String, Row> rows = new HashMap<>(tables.getOrDefault(table, Map.of()));
            edits.removed().forEach(rows::remove);
            edits.put().forEach(row -> rows.compute(row.uid(), (uid, old) -> row.deletedAt() == null ? row : null));
            changed.put(table, rows);
        });
        return new Stored(next, changed);
    }
}
