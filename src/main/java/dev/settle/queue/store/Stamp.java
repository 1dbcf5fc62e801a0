package dev.settle.queue.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.queue.model.Absence;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * The last write to a book.
 *
 * @param revision how many there have been
 * @param warnings what that sync could not see or understand
 * @param absences the kinds that it found unserved
 */
public record Stamp(long revision, Instant syncedAt, List<String> warnings, List<Absence> absences) {
    public static final Stamp NEVER = new Stamp(0, Instant.EPOCH, List.of(), List.of());

    static Stamp read(Sql sql, String cluster, Book book) throws SQLException {
        List<Stamp> found = sql.query(
                "SELECT revision, synced_at, warnings, absences FROM settle_sync WHERE cluster = ? AND name = ?",
                List.of(cluster, book.toString()),
                row -> new Stamp(
                        row.getLong(1),
                        Instant.ofEpochSecond(row.getLong(2)),
                        Json.items(Json.parse(row.getString(3))).stream()
                                .map(JsonNode::asText)
                                .toList(),
                        Json.items(Json.parse(row.getString(4))).stream()
                                .map(Stamp::absence)
                                .toList()));
        return found.isEmpty() ? NEVER : found.get(0);
    }

    void write(Sql sql, ClusterId cluster, Book book) throws SQLException {
        sql.update(
                """
                INSERT INTO settle_sync (cluster, name, server, revision, synced_at, warnings, absences)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (cluster, name) DO UPDATE SET server = excluded.server, revision = excluded.revision,
                  synced_at = excluded.synced_at, warnings = excluded.warnings, absences = excluded.absences
                """,
                List.of(
                        cluster.id(),
                        book.toString(),
                        cluster.server(),
                        revision,
                        syncedAt.getEpochSecond(),
                        Json.text(Json.array(warnings)),
                        Json.text(Json.array(absences.stream().map(Stamp::json).toList()))));
    }

    private static JsonNode json(Absence absence) {
        return Json.object(
                "kind", absence.kind(),
                "lastSeen", absence.lastSeen().getEpochSecond(),
                "since", absence.since().getEpochSecond());
    }

    private static Absence absence(JsonNode json) {
        return new Absence(
                json.path("kind").asText(),
                Instant.ofEpochSecond(json.path("lastSeen").asLong()),
                Instant.ofEpochSecond(json.path("since").asLong()));
    }
}
