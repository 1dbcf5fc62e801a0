package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One node of the graph: a container to run, or a manifest to create. */
public record Task(
        String name,
        @Doc("Tasks that must succeed first.") List<String> dependencies,
        @Shape(Container.class) @Nullable JsonNode container,
        @Nullable Resource resource,
        @Nullable Values inputs,
        @Nullable Values outputs,

        @Doc("How long the task's pod may run, such as 30m. No limit by default.") @Nullable
        String timeout) {

    /** Objects to create, and perhaps to wait for and delete. */
    public record Resource(
            @Doc("YAML or JSON; several documents are allowed.") @Nullable
            String manifest,

            @Nullable ManifestFrom manifestFrom,

            @Doc("Added to the containers of what is created.") @Shape(VolumeMount.class)
            List<JsonNode> volumeMounts,

            @Nullable Options options) {

        public Options settings() {
            return options == null ? new Options(false, 1, null, false) : options;
        }
    }

    /** A manifest that is read when the task runs. */
    public record ManifestFrom(
            @Doc("A file in the agent's pod: see workflowAgent.")
            String path) {}

    /** What is done with a manifest. */
    public record Options(
            @Doc("Mounts both managed volumes in the containers of what is created.")
            boolean mountManagedVolumes,

            @Doc("How many times the manifest is created.") int numCopies,

            @Doc("If present, the task waits for its workloads and takes their verdict.") @Nullable
            AutoWatch autoWatch,

            @Doc("Deletes the objects when the job ends, however it ends.")
            boolean autoDelete) {

        public int copies() {
            return Math.max(1, numCopies);
        }
    }

    /** How to wait. Conditions are label selectors over dotted field paths. */
    public record AutoWatch(
            @Doc("Such as 90s or 1h30m. No limit by default.") @Nullable
            String timeout,

            @Doc("Every comma-separated term must hold, as in status.conditions.Ready=True.") @Nullable
            String successCondition,

            @Doc("One term is enough, as in status.phase=Failed,status.errors>0.") @Nullable
            String failureCondition) {}

    /** A timeout from the spec. As in Kubebench, an empty or zero one is no limit. */
    public static Optional<Duration> limit(@Nullable String text) {
        return Optional.ofNullable(text)
                .filter(given -> !given.isEmpty())
                .map(Durations::parse)
                .filter(time -> !time.isZero());
    }

    public Values in() {
        return inputs == null ? Values.NONE : inputs;
    }

    public Values out() {
        return outputs == null ? Values.NONE : outputs;
    }

    /** Empty for a container task. The container wins if a task has both. */
    public Optional<Resource> creates() {
        return container == null ? Optional.ofNullable(resource) : Optional.empty();
    }
}
