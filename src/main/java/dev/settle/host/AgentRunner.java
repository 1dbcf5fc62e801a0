package dev.settle.host;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs one agent on the request in the pod's environment, and turns whatever happens into a code and a report. */
public final class AgentRunner {
    /** Holds the request as JSON: strings, numbers, booleans, enums, lists, maps and records. */
    public static final String REQUEST_VARIABLE = "SETTLE_REQUEST";

    /** The kubelet keeps no more of a termination message. */
    private static final int REPORT_BYTES = 4096;

    private static final String SAME_VERSION = "; is the agent image the same version of settle as the driver?";
    private static final ObjectMapper REQUESTS = requestMapper();

    private AgentRunner() {}

    /**
     * @param exitCode 0 if the work is done, 1 if it failed, 2 if the request was not understood, 4 for a fault of ours
     * @param report what the agent returned, or the cause of the failure
     */
    public record Result(int exitCode, String report) {}

    public static Result run(List<Agent<?>> agents, String name, Host host) {
        Result result = agents.stream()
                .filter(agent -> agent.name().equals(name))
                .findFirst()
                .map(agent -> run(agent, host))
                .orElseGet(() -> new Result(2, "there is no agent named " + name + SAME_VERSION));
        return new Result(result.exitCode(), cut(result.report()));
    }

    private static <R> Result run(Agent<R> agent, Host host) {
        String json = host.environment().get(REQUEST_VARIABLE);
        if (json == null) {
            return new Result(2, REQUEST_VARIABLE + " is not set; settle starts this command itself, in a Job");
        }
        R request;
        try {
            request = REQUESTS.readValue(json, agent.requestType());
        } catch (JsonProcessingException e) {
            return new Result(2, "the request was not understood" + whereIn(e) + SAME_VERSION);
        }
        try {
            return new Result(0, agent.run(request, host));
        } catch (IOException | UncheckedIOException e) {
            return new Result(1, asOnHost(Causes.of(e), host));
        } catch (RuntimeException e) {
            Arrays.stream(e.getStackTrace()).forEach(frame -> host.log("at " + frame));
            return new Result(4, "a fault in settle's agent: " + e);
        }
    }

    /** Jackson's own message would quote the request, which may hold a secret. */
    private static String whereIn(JsonProcessingException failure) {
        if (failure instanceof JsonMappingException mapping
                && !mapping.getPath().isEmpty()) {
            return mapping.getPath().stream()
                    .map(JsonMappingException.Reference::getFieldName)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(".", " at ", ""));
        }
        return "";
    }

    /** People know a file by its path on the node, not by where the pod has it mounted. */
    private static String asOnHost(String message, Host host) {
        try {
            return message.replace(host.path("/") + "/", "/");
        } catch (IOException e) {
            return message;
        }
    }

    private static String cut(String report) {
        CharBuffer text = CharBuffer.wrap(report);
        StandardCharsets.UTF_8
                .newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(text, ByteBuffer.allocate(REPORT_BYTES), true);
        return report.substring(0, text.position());
    }

    /** Unknown fields are refused: an older agent must not do half of what a newer driver asks. */
    private static ObjectMapper requestMapper() {
        ObjectMapper mapper = new ObjectMapper();
        JsonSetter.Value emptyIfAbsent = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);
        mapper.configOverride(List.class).setSetterInfo(emptyIfAbsent);
        mapper.configOverride(Map.class).setSetterInfo(emptyIfAbsent);
        return mapper;
    }
}
