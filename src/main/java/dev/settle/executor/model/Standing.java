package dev.settle.executor.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** How a run stands, in Testkube's words. */
public enum Standing {
    @JsonProperty("queued")
    QUEUED,
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("passed")
    PASSED,
    @JsonProperty("failed")
    FAILED,
    @JsonProperty("aborted")
    ABORTED,
    @JsonProperty("timeout")
    TIMEOUT,
    /** Over, in the sandbox, where the test's container was not run. */
    @JsonProperty("simulated")
    SIMULATED;

    public static Optional<Standing> of(String word) {
        return Arrays.stream(values())
                .filter(value -> value.word().equals(word))
                .findFirst();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean over() {
        return this != QUEUED && this != RUNNING;
    }

    public boolean isVerdict() {
        return over() && this != SIMULATED;
    }
}
