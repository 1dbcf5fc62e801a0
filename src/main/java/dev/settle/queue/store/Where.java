package dev.settle.queue.store;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Conditions to add to a query. Their text is ours; whatever a user typed is among the values. */
record Where(String text, List<Object> values) {
    static final Where ANY = new Where("", List.of());

    Where and(String condition, Object... more) {
        return new Where(
                text + " AND (" + condition + ")",
                Stream.concat(values.stream(), Stream.of(more)).toList());
    }

    /** No choices means any value. */
    Where andIn(String column, List<String> choices) {
        return choices.isEmpty()
                ? this
                : and(
                        column + " IN (" + String.join(", ", Collections.nCopies(choices.size(), "?")) + ")",
                        choices.toArray());
    }
}
