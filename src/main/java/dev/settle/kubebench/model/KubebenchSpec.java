package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The spec of a KubebenchJob. Everything from {@code metrics} on is settle's addition. */
public record KubebenchSpec(
        @Doc("The service account of every task's pod. A resource task creates its objects with these rights.")
        @Nullable
        String serviceAccountName,

        @Doc("Values for the tasks' inputs of the same name.") @Nullable
        Values arguments,

        @Doc("Volumes that tasks can mount.") @Shape(Volume.class)
        List<JsonNode> volumes,

        @Doc("The volumes under /kubebench. Each defaults to an emptyDir, which no two pods share.") @Nullable
        ManagedVolumes managedVolumes,

        @Doc("The base of the container that runs resource tasks.") @Nullable
        WorkflowAgent workflowAgent,

        @Doc("The task graph. Tasks with no dependencies start together.")
        List<Task> tasks,

        @Doc("How to find, combine and judge the benchmark's numbers.")
        List<Metric> metrics,

        @Doc("What runs the tasks. By default Argo if the cluster has it, and otherwise plain Jobs.") @Nullable
        Engine engine,

        @Doc("The Kueue or Volcano queue that the user's containers and workloads go through.") @Nullable
        Queue queue,

        @Doc("How long all tasks together may take, such as 2h. No limit by default.") @Nullable
        String timeout,

        @Doc("A KubebenchJob in this namespace that must be over before this one starts.") @Nullable
        String after,

        @Doc("For every task's pod.") Map<String, String> nodeSelector,

        @Doc("For every task's pod.") @Shape(Toleration.class)
        List<JsonNode> tolerations,

        @Doc("For every task's pod.") @Shape(LocalObjectReference.class)
        List<JsonNode> imagePullSecrets) {

    /** Where the experiment's files live. */
    public record ManagedVolumes(
            @Doc("Mounted at /kubebench/experiments.") @Shape(Volume.class) @Nullable
            JsonNode experimentVolume,

            @Doc("Mounted at /kubebench/workflow/experiments.") @Shape(Volume.class) @Nullable
            JsonNode workflowVolume) {}

    /** Mounts, variables and resources for the agent's container. */
    public record WorkflowAgent(
            @Shape(Container.class) @Nullable JsonNode container) {}

    public Values args() {
        return arguments == null ? Values.NONE : arguments;
    }

    /** The arguments' values by name. */
    public Map<String, String> parameters() {
        Map<String, String> values = new TreeMap<>();
        args().parameters()
                .forEach(parameter -> parameter.given().ifPresent(value -> values.put(parameter.name(), value)));
        return values;
    }

    /** The rules that apply to the numbers of one task. */
    public List<Metric> metricsOf(String task) {
        return metrics.stream()
                .filter(metric -> metric.task() == null || task.equals(metric.task()))
                .toList();
    }
}
