package dev.settle.bench.soak;

import dev.settle.queue.store.StoreAddress;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A schema in PostgreSQL that lasts for one run. */
final class Database implements AutoCloseable {
    private final String schema = "soak_" + UUID.randomUUID().toString().substring(0, 8);
    private final String server;
    private final Connection connection;

    Database(String server) throws IOException, SQLException {
        this.server = server;
        connection = StoreAddress.parse(server, Optional.empty()).connect();
        connection.setAutoCommit(true);
        execute("CREATE SCHEMA " + schema);
    }

    String url() {
        return server + "?currentSchema=" + schema;
    }

    boolean hasSynced() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery("SELECT 1 FROM " + schema + ".settle_sync WHERE name = 'jobs'")) {
            return rows.next();
        }
    }

    /** Each stored job of the queue, as its name, its status and its number of tasks. */
    List<String> queuedJobs() throws SQLException {
        String query = """
                SELECT name, status, (SELECT count(*) FROM %1$s.settle_task WHERE job_uid = job.uid)
                FROM %1$s.settle_job job WHERE queue <> '' ORDER BY name""".formatted(schema);
        List<String> jobs = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                jobs.add(rows.getString(1) + " " + rows.getString(2) + " " + rows.getInt(3));
            }
        }
        return jobs;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            execute("DROP SCHEMA " + schema + " CASCADE");
        }
    }
}
