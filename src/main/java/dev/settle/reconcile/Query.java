package dev.settle.reconcile;

import dev.settle.cluster.Api;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.time.Duration;
import java.util.Optional;

/**
 * A read that no watch can serve, such as a log. It changes nothing, so plans make it too. Equal queries share an
 * answer, so write each as a record.
 */
public interface Query<T> {
    T ask(Api api);

    /** How long an answer holds. After that the reconciler is called again and gets a new one. */
    default Optional<Duration> lifetime() {
        return Optional.empty();
    }

    /** One object, read directly: for a Secret, say, where a watch would need the right to list them all. */
    record Fetch(Ref ref, Duration refreshAfter) implements Query<Optional<KubeObject>> {
        @Override
        public Optional<KubeObject> ask(Api api) {
            return api.get(ref);
        }

        @Override
        public Optional<Duration> lifetime() {
            return Optional.of(refreshAfter);
        }
    }

    /**
     * A kind, if the cluster serves it.
     *
     * @param version empty for the one that the server prefers
     */
    record Served(String group, String version, String kind) implements Query<Optional<Kind>> {
        @Override
        public Optional<Kind> ask(Api api) {
            return version.isEmpty()
                    ? api.discovery().preferred(group, kind)
                    : api.discovery().kind(group.isEmpty() ? version : group + "/" + version, kind);
        }

        @Override
        public Optional<Duration> lifetime() {
            return Optional.of(Duration.ofSeconds(30));
        }
    }
}
