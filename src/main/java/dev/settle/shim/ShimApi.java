package dev.settle.shim;

import dev.settle.cluster.Kind;

/** The two API groups that runtime-class-manager has used. They behave alike. */
public enum ShimApi {
    SPINKUBE("runtime.spinkube.dev", "spinkube.dev/", "/opt/rcm"),
    KWASM("runtime.kwasm.sh", "kwasm.sh/", "/opt/kwasm");

    private final String group;
    final String jobPrefix;
    final String installDir;

    ShimApi(String group, String jobPrefix, String installDir) {
        this.group = group;
        this.jobPrefix = jobPrefix;
        this.installDir = installDir;
    }

    public Kind kind() {
        return new Kind(group, "v1alpha1", "Shim", "shims", false);
    }

    static ShimApi of(Kind kind) {
        return kind.group().equals(KWASM.group) ? KWASM : SPINKUBE;
    }
}
