package dev.settle.cluster;

/** Names one object. The namespace is empty for a cluster-scoped kind. */
public record Ref(Kind kind, String namespace, String name) {
    /** As kubectl prints it: {@code shim/spin}. */
    @Override
    public String toString() {
        return kind.singular() + "/" + name;
    }
}
