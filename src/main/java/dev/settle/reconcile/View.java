package dev.settle.reconcile;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a reconciler may know. The engine notes what each pass reads, watches it, and runs the pass again when it
 * changes; so read as narrowly as you can. The engine's own writes are always seen.
 *
 * <p>A read that fails throws {@link ApiException}, and is never taken for "there are none".
 */
public interface View {
    /** The API server's time. Reading it wakes nothing; use {@link #hasPassed} to wait. */
    Instant now();

    /** Whether that time has come. If not, the pass runs again when it does. */
    default boolean hasPassed(Instant time) {
        return !now().isBefore(time);
    }

    /** Where agent Jobs and the Leases of cluster-scoped objects live. */
    String systemNamespace();

    /** settle's own image, as the object, the command line or the installed controller names it. */
    Optional<String> agentImage(KubeObject object);

    /** False if the kind is not served, or may not be listed. */
    boolean canSee(Source source);

    /** In order of namespace and name. */
    List<KubeObject> list(Source source);

    /** The object of this name in the source's namespace. */
    default Optional<KubeObject> get(Source source, String name) {
        return get(source, source.namespace(), name);
    }

    default Optional<KubeObject> get(Source source, String namespace, String name) {
        Ref ref = source.kind().ref(namespace, name);
        return list(source).stream().filter(object -> object.ref().equals(ref)).findFirst();
    }

    /** The objects that this very object owns, by UID. */
    default List<KubeObject> ownedBy(Source source, KubeObject owner) {
        return list(source).stream().filter(object -> object.isOwnedBy(owner)).toList();
    }

    /** The objects with this text at a JSON pointer, such as {@code /spec/nodeName}. Served from an index. */
    default List<KubeObject> where(Source source, String pointer, String value) {
        return list(source).stream()
                .filter(object -> object.text(pointer).equals(value))
                .toList();
    }

    /** The source's objects, sorted into groups. The work is kept for as long as each pass asks for it. */
    default <G, T> Groups<G, T> grouped(Source source, Grouping<G, T> grouping) {
        return new Groups<>(grouping).update(list(source));
    }

    /** The answer is kept for as long as each pass asks for it. */
    <T> T ask(Query<T> query);

    /** Empty until a {@link Change.Run} of it has ended. The result is kept for as long as each pass asks for it. */
    <T> Optional<Effect.Result<T>> result(Effect<T> effect);

    /**
     * Why the API server refused the last change to this object, if it did: a quota, a policy, a budget. A pass that
     * asks takes charge of the outcome; otherwise a refusal fails the work. Either way the engine spaces out repeats.
     */
    Optional<String> refusal(Ref target);
}
