package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.util.Optional;

/**
 * What the node's label cannot say, kept in an annotation that is written with it. Texts are empty when they do not
 * apply.
 *
 * @param owner the UID of the Shim that wrote it
 * @param revision of the archive that was, or is being, installed; empty for a removal
 * @param job empty if the node was adopted on the word of its label
 * @param attempt counted from one
 * @param retryToken the Shim's retry request when the first attempt began
 */
record NodeRecord(String owner, String revision, String job, int attempt, String retryToken, String failure) {
    static final String PREFIX = "shim.settle.dev/";

    /** Empty for text that is not ours, which leaves the node to be checked by a Job. */
    static Optional<NodeRecord> parse(String text) {
        try {
            JsonNode json = Json.parse(text);
            return Optional.of(new NodeRecord(
                    json.path("owner").asText(),
                    json.path("revision").asText(),
                    json.path("job").asText(),
                    json.path("attempt").asInt(),
                    json.path("retryToken").asText(),
                    json.path("failure").asText()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    boolean isRemoval() {
        return revision.isEmpty();
    }

    NodeRecord failing(String why) {
        return new NodeRecord(owner, revision, job, attempt, retryToken, why);
    }

    String text() {
        return Json.text(Json.object(
                "owner", owner,
                "revision", revision,
                "job", job,
                "attempt", attempt,
                "retryToken", retryToken.isEmpty() ? null : retryToken,
                "failure", failure.isEmpty() ? null : failure));
    }
}
