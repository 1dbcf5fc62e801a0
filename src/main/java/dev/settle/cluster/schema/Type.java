package dev.settle.cluster.schema;

import java.util.List;
import java.util.Map;

/** What a place in a tree may hold. */
public sealed interface Type {
    /** The type of a record, or of one of fabric8's model classes. */
    static Type of(Class<?> type) {
        return Types.of(type, null);
    }

    enum Simple implements Type {
        TEXT,
        BOOLEAN,
        INT32,
        INT64,
        NUMBER,
        TIME,
        DURATION,
        INT_OR_TEXT,
        QUANTITY,
        ANY_OBJECT,
        ANY
    }

    record Choice(List<String> values) implements Type {}

    record ListOf(Type element) implements Type {}

    record MapOf(Type value) implements Type {}

    /** Its fields are found on first use, so that a type may contain itself and unused parts cost nothing. */
    record Struct(Class<?> source) implements Type {
        Map<String, Field> fields() {
            return Types.fieldsOf(source);
        }
    }

    record Field(Type type, boolean required, String description) {}
}
