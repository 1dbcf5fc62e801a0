package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.kubebench.model.Kubebench;
import java.util.Map;
import java.util.TreeMap;

/**
 * The objects of one resource task.
 *
 * @param namespace empty for the pod's own
 */
public record TaskScope(String namespace, String experimentId, String task) {
    Map<String, String> labels() {
        return new TreeMap<>(Map.of(Kubebench.EXPERIMENT, experimentId, Kubebench.TASK, Names.labelValue(task)));
    }

    Source all(Kind kind) {
        return Source.of(kind).in(namespace).labelled(Selector.of(labels()));
    }

    boolean includes(KubeObject object) {
        return Selector.of(labels()).matches(object);
    }

    TaskScope in(Api api) {
        return namespace.isEmpty() ? new TaskScope(api.connection().namespace(), experimentId, task) : this;
    }
}
