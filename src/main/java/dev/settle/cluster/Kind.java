package dev.settle.cluster;

import java.util.Locale;

/** A kind of object, and where the API serves it. The core group is the empty string. */
public record Kind(String group, String version, String name, String plural, boolean namespaced) {
    public static final Kind NODE = new Kind("", "v1", "Node", "nodes", false);
    public static final Kind NAMESPACE = new Kind("", "v1", "Namespace", "namespaces", false);
    public static final Kind POD = new Kind("", "v1", "Pod", "pods", true);
    public static final Kind EVENT = new Kind("", "v1", "Event", "events", true);
    public static final Kind CONFIG_MAP = new Kind("", "v1", "ConfigMap", "configmaps", true);
    public static final Kind SECRET = new Kind("", "v1", "Secret", "secrets", true);
    public static final Kind JOB = new Kind("batch", "v1", "Job", "jobs", true);
    public static final Kind LEASE = new Kind("coordination.k8s.io", "v1", "Lease", "leases", true);
    public static final Kind RUNTIME_CLASS = new Kind("node.k8s.io", "v1", "RuntimeClass", "runtimeclasses", false);
    public static final Kind CRD =
            new Kind("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false);

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** As RBAC errors and CRDs name it: {@code jobs.batch}. */
    public String resource() {
        return group.isEmpty() ? plural : plural + "." + group;
    }

    public String singular() {
        return name.toLowerCase(Locale.ROOT);
    }

    /** One object of this kind. The namespace is dropped if the kind has none. */
    public Ref ref(String namespace, String objectName) {
        return new Ref(this, namespaced ? namespace : "", objectName);
    }
}
