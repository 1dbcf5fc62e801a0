package dev.settle.queue.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Statements on one connection. Values are always parameters. */
record Sql(Connection connection) {
    private static final int BATCH = 1000;

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    interface Binder<T> {
        void bind(PreparedStatement statement, T value) throws SQLException;
    }

    void run(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String text : statements) {
                statement.execute(text);
            }
        }
    }

    void update(String text, List<?> values) throws SQLException {
        batch(text, List.<List<?>>of(values), Sql::bind);
    }

    <T> List<T> query(String text, List<?> values, Reader<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (rows.next()) {
                    all.add(reader.read(rows));
                }
                return all;
            }
        }
    }

    <T> void batch(String text, List<T> values, Binder<T> binder) throws SQLException {
        if (values.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            for (int from = 0; from < values.size(); from += BATCH) {
                for (T value : values.subList(from, Math.min(values.size(), from + BATCH))) {
                    binder.bind(statement, value);
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
    }

    static void bind(PreparedStatement statement, List<?> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }
}
