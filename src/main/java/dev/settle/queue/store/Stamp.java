package dev.settle.queue.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * The last write to a book.
 *
 * @param revision how many there have been
 * @param warnings what that sync could not see or understand
 */
public record Stamp(long revision, Instant syncedAt, List<String> warnings) {
    public static final Stamp NEVER = new Stamp(0, Instant.EPOCH, List.of());

    static Stamp read(Sql sql, String cluster, Book book) throws SQLException {
        List<Stamp> found = sql.query(
                "SELECT revision, synced_at, warnings FROM settle_sync WHERE cluster = ? AND name = ?",
                List.of(cluster, book.toString()),
                row -> new Stamp(
                        row.getLong(1),
                        Instant.ofEpochSecond(row.getLong(2)),
                        Json.items(Json.parse(row.getString(3))).stream()
                                .map(JsonNode::asText)
                                .toList()));
        return found.isEmpty() ? NEVER : found.get(0);
    }

    void write(Sql sql, ClusterId cluster, Book book) throws SQLException {
        sql.update(
                """
                INSERT INTO settle_sync (cluster, name, server, revision, synced_at, warnings) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (cluster, name) DO UPDATE SET server = excluded.server, revision = excluded.revision,
                  synced_at = excluded.synced_at, warnings = excluded.warnings
                """,
                List.of(
                        cluster.id(),
                        book.toString(),
                        cluster.server(),
                        revision,
                        syncedAt.getEpochSecond(),
                        Json.text(Json.array(warnings))));
    }
}
