package dev.settle.queue.store;

import dev.settle.cluster.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.sqlite.JDBC;

/** Where a store is. All that differs between the two databases is here. */
public sealed interface StoreAddress {
    String PASSWORD_VARIABLE = "SETTLE_STORE_PASSWORD";

    Connection connect() throws SQLException, IOException;

    /** The statements that begin a transaction that sees one state of the store. */
    List<String> beginReading();

    /** The statements that begin a transaction once every other writer has finished. */
    List<String> beginWriting();

    /** A query that gives a row if the table named by its parameter exists. */
    String tableQuery();

    /** False if it is known, without connecting, that there is no such store yet. */
    boolean mayExist();

    /** The user's own store, where the XDG base directory rules put it. */
    static StoreAddress standard(Map<String, String> environment) {
        Path data = Path.of(environment.getOrDefault("XDG_DATA_HOME", ""));
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return new Sqlite((data.isAbsolute() ? data : home.resolve(".local/share")).resolve("settle/queue.db"));
    }

    /** From a path, {@code sqlite:PATH} or a PostgreSQL URL. No error repeats the text, which may hold a password. */
    static StoreAddress parse(String text, Optional<String> password) {
        if (text.startsWith("postgresql://") || text.startsWith("postgres://")) {
            return Postgres.parse(text, password);
        }
        String path = text.replaceFirst("^sqlite:(//)?", "");
        if (path.isEmpty() || path.matches("(?s)[a-zA-Z0-9+]+:.*|.*\\bpassword=.*")) {
            throw new BadInputException(
                    "a store is the path of an SQLite file, or postgresql://USER@HOST:PORT/DATABASE");
        }
        return new Sqlite(Path.of(path).toAbsolutePath());
    }

    record Sqlite(Path file) implements StoreAddress {
        @Override
        public Connection connect() throws SQLException, IOException {
            Path folder = file.getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            Properties settings = new Properties();
            // FULL, because a job is deleted from the cluster on the strength of a commit.
            settings.putAll(Map.of(
                    "journal_mode", "WAL",
                    "synchronous", "FULL",
                    "busy_timeout", "20000",
                    "cache_size", "-16000",
                    "jdbc.get_generated_keys", "false"));
            return JDBC.createConnection(JDBC.PREFIX + file.toUri(), settings);
        }

        @Override
        public List<String> beginReading() {
            return List.of("BEGIN");
        }

        @Override
        public List<String> beginWriting() {
            return List.of("BEGIN IMMEDIATE");
        }

        @Override
        public String tableQuery() {
            return "SELECT 1 FROM sqlite_master WHERE name = ?";
        }

        @Override
        public boolean mayExist() {
            return Files.exists(file);
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }

    record Postgres(URI url, Optional<String> password) implements StoreAddress {
        /** The driver has others that load classes or write files. */
        private static final List<String> PARAMETERS =
                List.of("sslmode", "sslrootcert", "sslcert", "sslkey", "currentSchema");
        /** "settle" in ASCII. */
        private static final long LOCK = 0x736574746c65L;

        private static Postgres parse(String text, Optional<String> password) {
            URI url;
            try {
                url = new URI(text);
            } catch (URISyntaxException e) {
                throw new BadInputException("the store's URL is not valid: " + e.getReason());
            }
            if (text.matches("[^/]*//[^/@]*:[^/]*@.*|.*[?&]password=.*")) {
                throw new BadInputException(
                        "the store's URL holds a password, which other users of this machine can see; put it in "
                                + PASSWORD_VARIABLE + " or --store-password-file");
            }
            if (url.getHost() == null || url.getPath().length() < 2) {
                throw new BadInputException(
                        "the store's URL needs a host and a database: postgresql://USER@HOST:PORT/DATABASE");
            }
            for (String parameter : url.getRawQuery() == null
                    ? List.<String>of()
                    : List.of(url.getRawQuery().split("&", -1))) {
                String name = parameter.replaceFirst("=.*", "");
                if (!PARAMETERS.contains(name)) {
                    throw new BadInputException("the store's URL has the parameter \"" + name + "\"; it may have "
                            + String.join(", ", PARAMETERS));
                }
            }
            return new Postgres(url, password);
        }

        @Override
        public Connection connect() throws SQLException {
            Properties settings = new Properties();
            settings.putAll(Map.of(
                    "ApplicationName", "settle",
                    "reWriteBatchedInserts", "true",
                    "connectTimeout", "10",
                    "socketTimeout", "120",
                    "tcpKeepAlive", "true"));
            Optional.ofNullable(url.getUserInfo()).ifPresent(user -> settings.put("user", user));
            password.ifPresent(secret -> settings.put("password", secret));
            String port = url.getPort() < 0 ? "" : ":" + url.getPort();
            String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
            Connection connection = new org.postgresql.Driver()
                    .connect("jdbc:postgresql://" + url.getHost() + port + url.getRawPath() + query, settings);
            if (connection == null) {
                throw new SQLException("the PostgreSQL driver does not accept this URL");
            }
            return connection;
        }

        @Override
        public List<String> beginReading() {
            return List.of("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        }

        @Override
        public List<String> beginWriting() {
            // The timeout frees the lock of a laptop that fell asleep in the middle of a write.
            return List.of(
                    "BEGIN ISOLATION LEVEL READ COMMITTED",
                    "SET LOCAL idle_in_transaction_session_timeout = '60s'",
                    "SELECT pg_advisory_xact_lock(" + LOCK + ")");
        }

        @Override
        public String tableQuery() {
            return "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = ANY (current_schemas(false))";
        }

        @Override
        public boolean mayExist() {
            return true;
        }

        @Override
        public String toString() {
            return url.toString();
        }
    }
}
