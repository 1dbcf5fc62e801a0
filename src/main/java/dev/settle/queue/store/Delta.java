package dev.settle.queue.store;

import dev.settle.queue.model.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows that must be written for a book to match a cluster. A row that is already right is left out. */
public final class Delta {
    private final Stored stored;
    private final Map<Table<?>, Edits> edits = new LinkedHashMap<>();

    record Edits(List<Row> put, List<String> removed) {}

    public Delta(Stored stored) {
        this.stored = stored;
    }

    /** Returns whether the row differs from the stored one. */
    public <R extends Row> boolean put(Table<R> table, R row) {
        return !row.equals(stored.rows(table).get(row.uid())) && of(table).put().add(row);
    }

    /** Makes these the table's only rows. */
    public <R extends Row> void replace(Table<R> table, Collection<R> rows) {
        Map<String, R> gone = new HashMap<>(stored.rows(table));
        for (R row : rows) {
            if (!row.equals(gone.remove(row.uid()))) {
                of(table).put().add(row);
            }
        }
        gone.keySet().forEach(uid -> of(table).removed().add(uid));
    }

    public int size() {
        return edits.values().stream()
                .mapToInt(table -> table.put().size() + table.removed().size())
                .sum();
    }

    Map<Table<?>, Edits> edits() {
        return edits;
    }

    private Edits of(Table<?> table) {
        return edits.computeIfAbsent(table, key -> new Edits(new ArrayList<>(), new ArrayList<>()));
    }
}
