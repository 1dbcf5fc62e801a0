package dev.settle.queue.store;

import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.Row;
import dev.settle.queue.model.TaskRow;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table whose key is the cluster and a UID, and whose other columns are the components of a record. */
public final class Table<R extends Row> {
    public static final Table<JobRow> JOBS = new Table<>("settle_job", JobRow.class);
    public static final Table<TaskRow> TASKS = new Table<>("settle_task", TaskRow.class);
    public static final Table<QueueRow> QUEUES = new Table<>("settle_queue", QueueRow.class);
    public static final Table<NodeRow> NODES = new Table<>("settle_node", NodeRow.class);
    public static final Table<PodRow> PODS = new Table<>("settle_pod", PodRow.class);

    private final String name;
    private final Class<R> type;
    private final List<RecordComponent> components;
    private final List<String> columnNames;

    private Table(String name, Class<R> type) {
        this.name = name;
        this.type = type;
        this.components = List.of(type.getRecordComponents());
        this.columnNames = components.stream().map(Column::name).toList();
    }

    /** The rows whose objects are still there. */
    Where live() {
        return columnNames.contains("deleted_at") ? Where.ANY.and("deleted_at IS NULL") : Where.ANY;
    }

    List<R> select(Sql sql, String cluster, Where where) throws SQLException {
        List<Column> columns = components.stream().map(Column::new).toList();
        Constructor<?> constructor = type.getConstructors()[0];
        List<Object> parameters = new ArrayList<>(List.of(cluster));
        parameters.addAll(where.values());
        String text =
                "SELECT " + String.join(", ", columnNames) + " FROM " + name + " WHERE cluster = ?" + where.text();
        return sql.query(text, parameters, row -> {
            @Nullable Object[] values = new Object[columns.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = columns.get(i).read(row, i + 1);
            }
            try {
                return type.cast(constructor.newInstance(values));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    void put(Sql sql, String cluster, List<? extends Row> rows) throws SQLException {
        List<Column> columns = components.stream().map(Column::new).toList();
        Method[] accessors =
                components.stream().map(RecordComponent::getAccessor).toArray(Method[]::new);
        Arrays.stream(accessors).forEach(accessor -> accessor.setAccessible(true)); // Spares a check on each call.
        String text = "INSERT INTO " + name + " (cluster, " + String.join(", ", columnNames) + ") VALUES (?"
                + ", ?".repeat(columns.size()) + ") ON CONFLICT (cluster, uid) DO UPDATE SET "
                + columnNames.stream()
                        .skip(1)
                        .map(column -> column + " = excluded." + column)
                        .collect(Collectors.joining(", "));
        sql.batch(text, rows, (statement, row) -> {
            statement.setString(1, cluster);
            try {
                for (int i = 0; i < accessors.length; i++) {
                    columns.get(i).bind(statement, i + 2, accessors[i].invoke(row));
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    void remove(Sql sql, String cluster, List<String> uids) throws SQLException {
        sql.batch(
                "DELETE FROM " + name + " WHERE cluster = ? AND uid = ?",
                uids,
                (statement, uid) -> Sql.bind(statement, List.of(cluster, uid)));
    }

    @Override
    public String toString() {
        return name;
    }
}
