package dev.settle.cluster;

import java.util.Map;
import java.util.Optional;

/**
 * A set of objects to list and watch, and the fields to keep of each. Equal sources share one watch.
 *
 * @param namespace empty for all namespaces
 * @param where a field selector, with dotted paths for keys
 */
public record Source(Kind kind, String namespace, Selector labels, Selector where, Fields fields) {
    private static final Selector MANAGED = Selector.of(Map.of(KubeObject.MANAGED_BY, "settle"));

    /** Every object of the kind, whole. */
    public static Source of(Kind kind) {
        return new Source(kind, "", Selector.ALL, Selector.ALL, Fields.ALL);
    }

    public Source in(String oneNamespace) {
        return new Source(kind, kind.namespaced() ? oneNamespace : "", labels, where, fields);
    }

    public Source labelled(Selector selector) {
        return new Source(kind, namespace, selector, where, fields);
    }

    /** Only the objects that settle created. */
    public Source managed() {
        return labelled(MANAGED);
    }

    /** Narrows by a field selector that the kind supports, such as {@code spec.nodeName=worker1}. */
    public Source where(String fieldSelector) {
        return new Source(kind, namespace, labels, Selector.parse(fieldSelector), fields);
    }

    public Source keeping(Fields kept) {
        return new Source(kind, namespace, labels, where, kept);
    }

    /** Whether the server would list this object, which must be whole. */
    public boolean holds(KubeObject object) {
        return covers(object.ref())
                && labels.matches(object)
                && where.matches(path -> Optional.of(object.text("/" + path.replace('.', '/'))));
    }

    /** Whether an object of this name could be in the set. */
    public boolean covers(Ref ref) {
        return kind.equals(ref.kind()) && (namespace.isEmpty() || namespace.equals(ref.namespace()));
    }

    @Override
    public String toString() {
        return kind.resource() + (namespace.isEmpty() ? "" : " in namespace " + namespace);
    }
}
