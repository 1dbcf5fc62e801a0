package dev.settle.queue.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Each test has a schema of its own in the database that the variable names. */
@EnabledIfEnvironmentVariable(named = "SETTLE_TEST_POSTGRES", matches = ".+")
class PostgresStoreTest extends StoreContract {
    private final String server = System.getenv("SETTLE_TEST_POSTGRES");
    private final String schema = "test_" + UUID.randomUUID().toString().substring(0, 8);

    @Override
    String url() {
        return server + "?currentSchema=" + schema;
    }

    @BeforeEach
    void createSchema() throws IOException, SQLException {
        administer("CREATE SCHEMA " + schema);
    }

    @AfterEach
    void dropSchema() throws IOException, SQLException {
        administer("DROP SCHEMA " + schema + " CASCADE");
    }

    private void administer(String statement) throws IOException, SQLException {
        try (Connection connection =
                StoreAddress.parse(server, Optional.empty()).connect()) {
            new Sql(connection).run(List.of(statement));
        }
    }

    @Test
    void aLostConnectionIsMadeAgain() throws IOException, SQLException {
        Store store = open();
        int process = store.write(sql -> sql.query("SELECT pg_backend_pid()", List.of(), row -> row.getInt(1))
                .get(0));
        administer("SELECT pg_terminate_backend(" + process + ")");

        assertThat(write(store, Book.JOBS, delta -> delta.put(Table.JOBS, job("j", ""))))
                .isTrue();
        assertThat(jobs()).hasSize(1);
    }
}
