package dev.settle.queue.store;

import dev.settle.host.Causes;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database, one transaction at a time. It connects when it is first used, and again after any failure. */
public final class Store implements AutoCloseable {
    private static final List<Duration> PAUSES =
            List.of(Duration.ofMillis(100), Duration.ofMillis(500), Duration.ofSeconds(2));

    private final StoreAddress address;
    private final Schema schema;
    private final List<Duration> pauses;
    private @Nullable Sql connection;

    interface Work<T> {
        T run(Sql sql) throws SQLException, StoreException;
    }

    public Store(StoreAddress address) {
        this(address, Schema.CURRENT, PAUSES);
    }

    /** @param pauses the wait before each new attempt at a transaction that failed */
    Store(StoreAddress address, Schema schema, List<Duration> pauses) {
        this.address = address;
        this.schema = schema;
        this.pauses = pauses;
    }

    public StoreAddress address() {
        return address;
    }

    /** Creates the tables, or brings them up to this version. */
    public void prepare() throws StoreException {
        if (!address.mayExist()
                || attempt("open", address.beginReading(), sql -> schema.versionOf(sql, address)) < schema.version()) {
            write(sql -> true);
        }
    }

    /** Changes nothing, and creates nothing: a store that is not there yet gives the answer for an empty one. */
    <T> T read(T ifEmpty, Work<T> work) throws StoreException {
        if (!address.mayExist()) {
            return ifEmpty;
        }
        return attempt("read", address.beginReading(), sql -> {
            int version = schema.versionOf(sql, address);
            if (version > 0 && version < schema.version()) {
                throw new StoreException("the store " + address + " has the older schema version " + version
                        + "; `settle queue sync` migrates it");
            }
            return version == 0 ? ifEmpty : work.run(sql);
        });
    }

    /** All of the work or none of it. It may run more than once. */
    <T> T write(Work<T> work) throws StoreException {
        return attempt("write to", address.beginWriting(), sql -> {
            schema.migrate(sql, schema.versionOf(sql, address));
            return work.run(sql);
        });
    }

    private synchronized <T> T attempt(String verb, List<String> begin, Work<T> work) throws StoreException {
        for (int failures = 0; ; failures++) {
            try {
                return transaction(begin, work);
            } catch (StoreException e) {
                throw e;
            } catch (SQLException | IOException e) {
                if (failures == pauses.size()) {
                    throw new StoreException(
                            "cannot " + verb + " the store " + address + " (tried " + (failures + 1) + " times): "
                                    + reason(e),
                            e);
                }
                pause(pauses.get(failures));
            }
        }
    }

    private <T> T transaction(List<String> begin, Work<T> work) throws SQLException, IOException {
        Sql sql = connection == null ? new Sql(address.connect()) : connection;
        connection = sql;
        boolean committed = false;
        try {
            sql.run(begin);
            T result = work.run(sql);
            sql.run(List.of("COMMIT"));
            committed = true;
            return result;
        } finally {
            if (!committed) {
                close(); // Which rolls back, even if the connection is past use.
            }
        }
    }

    private static String reason(Exception failure) {
        // A batch's own message quotes the whole statement, with every value in it.
        Exception cause = failure instanceof SQLException sql && sql.getNextException() != null
                ? sql.getNextException()
                : failure;
        return cause instanceof SQLException
                ? String.valueOf(cause.getMessage()).replaceFirst("(?s)\n.*", "")
                : Causes.of(cause);
    }

    private void pause(Duration length) throws StoreException {
        try {
            Thread.sleep(length.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted while waiting for the store " + address, e);
        }
    }

    @Override
    public synchronized void close() {
        Sql sql = connection;
        connection = null;
        if (sql != null) {
            try {
                sql.connection().close();
            } catch (SQLException ignored) {
                // What was committed is safe, and the rest is meant to be lost.
            }
        }
    }
}
