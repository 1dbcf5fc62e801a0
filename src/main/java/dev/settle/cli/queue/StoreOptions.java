package dev.settle.cli.queue;

import dev.settle.cluster.BadInputException;
import dev.settle.host.Causes;
import dev.settle.queue.store.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the history is kept. */
final class StoreOptions {
    @Option(
            names = "--store",
            order = 600,
            paramLabel = "URL",
            description =
                    "An SQLite file, or postgresql://USER@HOST:PORT/DATABASE (default: SETTLE_STORE; for queue commands, else a file under XDG_DATA_HOME).")
    private @Nullable String store;

    @Option(
            names = "--store-password-file",
            order = 601,
            paramLabel = "FILE",
            description = "Holds PostgreSQL's password (default: SETTLE_STORE_PASSWORD, or PGPASSWORD).")
    private @Nullable Path passwordFile;

    /** Empty if no store was named. */
    Optional<StoreAddress> address(Map<String, String> environment) {
        return Optional.ofNullable(store)
                .or(() -> variable(environment, "SETTLE_STORE"))
                .map(text -> StoreAddress.parse(text, password(environment)));
    }

    private Optional<String> password(Map<String, String> environment) {
        if (passwordFile == null) {
            return variable(environment, StoreAddress.PASSWORD_VARIABLE).or(() -> variable(environment, "PGPASSWORD"));
        }
        try {
            return Files.readString(passwordFile).lines().findFirst();
        } catch (IOException e) {
            throw new BadInputException("cannot read --store-password-file: " + Causes.of(e), e);
        }
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }
}
