package dev.settle.executor.pod;

import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.RunStatus;
import java.util.List;

/**
 * The objects that start one run.
 *
 * @param inputs the ConfigMap and the Secret that the pod reads, where it needs them. They are created first
 */
public record Launch(KubeObject job, List<KubeObject> inputs, RunStatus.Terms terms) {}
