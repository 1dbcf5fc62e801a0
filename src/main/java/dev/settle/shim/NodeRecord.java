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
 * @param running whether the Job's result is still to come
 */
record NodeRecord(
        String owner,
        String revision,
        String handler,
        String job,
        int attempt,
        String retryToken,
        boolean running,
        String failure) {
    static final String PREFIX = "shim.settle.dev/";

    static NodeRecord begun(Shim shim, String revision, String job, int attempt) {
        return new NodeRecord(shim.object().uid(), revision, shim.handler(), job, attempt, shim.retryToken(), true, "");
    }

    /** Empty for text that is not JSON. */
    static Optional<NodeRecord> parse(String text) {
        try {
            JsonNode json = Json.parse(text);
            return Optional.of(new NodeRecord(
                    json.path("owner").asText(),
                    json.path("revision").asText(),
                    json.path("handler").asText(),
                    json.path("job").asText(),
                    json.path("attempt").asInt(),
                    json.path("retryToken").asText(),
                    json.path("running").asBoolean(),
                    json.path("failure").asText()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    boolean isRemoval() {
        return revision.isEmpty();
    }

    /** Whether the node has this revision. */
    boolean hasInstalled(String wanted) {
        return revision.equals(wanted) && !running && failure.isEmpty();
    }

    NodeRecord succeeded() {
        return ended(owner, "");
    }

    NodeRecord failing(String why) {
        return ended(owner, why);
    }

    /** A failure that is nobody's holds nothing up: the node simply goes back in line. */
    NodeRecord abandoned() {
        return ended("", "interrupted");
    }

    private NodeRecord ended(String by, String why) {
        return new NodeRecord(by, revision, handler, job, attempt, retryToken, false, why);
    }

    String text() {
        return Json.text(Json.object(
                "owner", owner,
                "revision", revision,
                "handler", handler,
                "job", job,
                "attempt", attempt,
                "retryToken", retryToken.isEmpty() ? null : retryToken,
                "running", running ? true : null,
                "failure", failure.isEmpty() ? null : failure));
    }
}
