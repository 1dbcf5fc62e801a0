package dev.settle.kubebench.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What runs the task graph. */
public enum Engine {
    @JsonProperty("argo")
    ARGO,
    @JsonProperty("jobs")
    JOBS;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
