package dev.settle.reconcile;

import dev.settle.cluster.Kind;
import java.util.List;

/**
 * A right that a feature needs. Roles and the check before a one-shot run are both derived from these.
 *
 * @param resource such as {@code pods} or {@code pods/log}
 * @param required false if only some objects need it, or the feature does without; a run then starts regardless
 */
public record Permission(String group, String resource, List<String> verbs, Scope scope, boolean required) {
    public enum Scope {
        /** Across the cluster. */
        CLUSTER,
        /** In the namespace of the object that is reconciled. */
        OBJECT_NAMESPACE,
        /** In settle's own namespace. */
        SYSTEM_NAMESPACE
    }

    public static Permission to(Scope scope, Kind kind, String... verbs) {
        return new Permission(kind.group(), kind.plural(), List.of(verbs), scope, true);
    }

    /** What a {@link View} needs to read a source. */
    public static Permission toRead(Scope scope, Kind kind) {
        return to(scope, kind, "get", "list", "watch");
    }

    public Permission on(String subresource) {
        return new Permission(group, resource + "/" + subresource, verbs, scope, required);
    }

    public Permission optional() {
        return new Permission(group, resource, verbs, scope, false);
    }
}
