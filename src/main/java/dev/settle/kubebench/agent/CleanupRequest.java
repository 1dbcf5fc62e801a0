package dev.settle.kubebench.agent;

import dev.settle.cluster.Document;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to delete of one resource task. Objects are found by label, since a task that failed cannot list them.
 *
 * @param manifestPath a file to read more types from
 * @param everything false to delete only workloads that have not ended
 */
public record CleanupRequest(
        TaskScope scope, List<Type> types, @Nullable String manifestPath, boolean everything) {
    /** As a manifest names it. */
    public record Type(String apiVersion, String kind) {}

    public static List<Type> typesIn(List<Document> documents) {
        return documents.stream()
                .map(document -> new Type(document.apiVersion(), document.kind()))
                .distinct()
                .toList();
    }
}
