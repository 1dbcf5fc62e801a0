package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import org.jspecify.annotations.Nullable;

/** The state and the log of one container. Its pod's lock guards it. */
final class ContainerRun {
    private final JsonNode spec;
    private final StringBuilder log = new StringBuilder();
    private ObjectNode state = Json.object();
    private @Nullable String startedAt;

    ContainerRun(JsonNode spec, String waitingReason) {
        this.spec = spec;
        await(waitingReason, "");
    }

    JsonNode spec() {
        return spec;
    }

    String name() {
        return spec.path("name").asText();
    }

    String log() {
        return log.toString();
    }

    boolean started() {
        return startedAt != null;
    }

    boolean running() {
        return state.has("running");
    }

    boolean ended() {
        return state.has("terminated");
    }

    boolean succeeded() {
        return state.at("/terminated/exitCode").asInt(-1) == 0;
    }

    /** An init container that the next one does not wait for. */
    boolean isSidecar() {
        return spec.path("restartPolicy").asText().equals("Always");
    }

    void await(String reason, String message) {
        state = Json.object("waiting", Json.object("reason", reason, "message", message.isEmpty() ? null : message));
    }

    void run(String output) {
        startedAt = startedAt == null ? Simulation.now() : startedAt;
        log.append(output);
        state = Json.object("running", Json.object("startedAt", startedAt));
    }

    void end(Behaviour.Exit exit) {
        run(exit.log());
        state = Json.object(
                "terminated", Json.object(
                        "exitCode", exit.code(),
                        "reason", exit.reason(),
                        "message", exit.message().isEmpty() ? null : exit.message(),
                        "startedAt", startedAt,
                        "finishedAt", Simulation.now()));
    }

    ObjectNode status() {
        return Json.object(
                "name", name(),
                "image", spec.path("image"),
                "imageID", started() ? spec.path("image") : "",
                "ready", running(),
                "started", running(),
                "restartCount", 0,
                "state", state);
    }
}
