package dev.settle.kubebench.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Arguments, inputs or outputs, in Argo's shape. Artifacts are passed to Argo as they are. */
public record Values(
        List<Parameter> parameters,
        List<JsonNode> artifacts,
        @Nullable String result) {
    public static final Values NONE = new Values(List.of(), List.of(), null);

    /** One named text. */
    public record Parameter(
            String name,
            @Nullable String value,
            @JsonProperty("default") @Nullable String fallback,

            @Doc("For an output: later tasks read it as {{workflow.outputs.parameters.NAME}}.") @Nullable
            String globalName,

            @Nullable ValueFrom valueFrom) {

        public Optional<String> given() {
            return Optional.ofNullable(value == null ? fallback : value);
        }

        /** The file that holds an output. */
        public Optional<String> file() {
            return Optional.ofNullable(valueFrom).map(ValueFrom::path);
        }
    }

    /** Where an output comes from. Only a path can work for a container; the rest is refused by name. */
    public record ValueFrom(
            @Nullable String path,

            @Doc("Used if the file does not exist.") @JsonProperty("default") @Nullable
            String fallback,

            @Nullable String jsonPath,
            @Nullable String jqFilter,
            @Nullable String parameter) {}

    public boolean hasParameter(String name) {
        return parameters.stream().anyMatch(parameter -> parameter.name().equals(name));
    }

    public boolean hasArtifact(String name) {
        return artifacts.stream()
                .anyMatch(artifact -> artifact.path("name").asText().equals(name));
    }
}
