package dev.settle.queue.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.queue.model.Resources;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A component of a row, as a column: numbers, flags and times are BIGINT, and all else is TEXT or JSON in TEXT. It
 * remembers what it converted, because most rows repeat their neighbours' values; so it serves one statement only.
 */
final class Column {
    private final RecordComponent component;
    private final Class<?> type;
    private final boolean numeric;
    private final Map<Object, String> texts = new HashMap<>();
    private final Map<String, Object> values = new HashMap<>();
    private String previous = "";

    Column(RecordComponent component) {
        this.component = component;
        this.type = component.getType();
        this.numeric = type.isPrimitive() || type == Long.class || type == Instant.class;
    }

    static String name(RecordComponent component) {
        StringBuilder name = new StringBuilder();
        component
                .getName()
                .chars()
                .forEach(letter ->
                        name.append(Character.isUpperCase(letter) ? "_" : "").append((char) letter));
        return name.toString().toLowerCase(Locale.ROOT);
    }

    void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, numeric ? Types.BIGINT : Types.VARCHAR);
        } else if (value instanceof String text) {
            // PostgreSQL refuses a NUL, and one pod's message must not stop every write.
            statement.setString(index, text.replace('\0', ' '));
        } else if (value instanceof Instant time) {
            statement.setLong(index, time.getEpochSecond());
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof Boolean flag) {
            statement.setLong(index, flag ? 1 : 0);
        } else {
            statement.setString(index, type.isEnum() ? value.toString() : texts.computeIfAbsent(value, Column::json));
        }
    }

    private static String json(Object value) {
        return Json.text(value instanceof Resources resources ? resources.json() : Json.tree(value));
    }

    @Nullable
    Object read(ResultSet row, int index) throws SQLException {
        if (numeric) {
            long number = row.getLong(index);
            if (number == 0 && row.wasNull()) {
                return null;
            }
            return type == Instant.class
                    ? Instant.ofEpochSecond(number)
                    : type == boolean.class ? (Object) (number != 0) : (Object) number;
        }
        String text = row.getString(index);
        if (type == String.class) {
            previous = previous.equals(text) ? previous : text;
            return previous;
        }
        try {
            return text == null ? null : values.computeIfAbsent(text, this::parse);
        } catch (IllegalArgumentException e) {
            throw new SQLException(
                    "column " + name(component) + " holds a value that settle did not write: " + e.getMessage(), e);
        }
    }

    private Object parse(String text) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .filter(constant -> constant.toString().equals(text))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(text));
        }
        JsonNode json = Json.parse(text);
        if (type == List.class) {
            Class<?> element = (Class<?>) ((ParameterizedType) component.getGenericType()).getActualTypeArguments()[0];
            return Json.items(json).stream()
                    .map(item -> Json.bind(item, element))
                    .toList();
        }
        return type == Map.class
                ? Json.strings(json)
                : type == Resources.class ? Resources.parse(json) : Json.bind(json, type);
    }
}
