package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Names;
import dev.settle.kubebench.model.Values;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One pod of an experiment, as both engines see it: a task, or one of the steps that close the run.
 *
 * @param task the one that it runs or cleans up after; its own name for the collector
 * @param container its variables are still to be filled in
 * @param variables those that an agent needs, which it gets one by one outside its request
 */
public record Stage(
        String name,
        Role role,
        String task,
        List<String> dependencies,
        ObjectNode container,
        Values inputs,
        Values outputs,
        List<String> variables,
        Optional<Duration> limit) {

    /** What the pod does. */
    public enum Role {
        /** Runs the user's container. */
        CONTAINER,
        /** Creates a manifest, and may wait for it. */
        RESOURCE,
        /** Appends result.json to a CSV file. */
        REPORTER,
        /** At every ending: deletes what a resource task created. */
        DELETE,
        /** At an ending other than success: deletes those of a resource task's workloads that still run. */
        STOP,
        /** At every ending: prints the result.json of a shared volume. */
        COLLECT;

        public boolean closes() {
            return this == DELETE || this == STOP || this == COLLECT;
        }
    }

    public String label() {
        return Names.labelValue(name);
    }
}
