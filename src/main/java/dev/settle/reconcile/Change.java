package dev.settle.reconcile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One thing for the engine to do. The next pass sees its result. */
public sealed interface Change {
    /** For plans and logs. It names objects, never their content. */
    String describe();

    /** Give the object a name that is the same on every pass: that is what keeps work from being done twice. */
    static Change create(KubeObject object) {
        return new Create(object);
    }

    /** A JSON merge patch, made only if the object is still as it was read. */
    static Patch patch(KubeObject target, ObjectNode mergePatch) {
        return new Patch(target, "", mergePatch, true);
    }

    /** Sets labels and annotations; a value of {@link Json#REMOVE} removes one. */
    static Patch mark(KubeObject target, Map<String, ?> labels, Map<String, ?> annotations) {
        return patch(target, Json.object("metadata", Json.object("labels", labels, "annotations", annotations)));
    }

    static Change addFinalizer(KubeObject target, String finalizer) {
        return finalizers(target, Stream.concat(target.finalizers().stream(), Stream.of(finalizer)));
    }

    static Change removeFinalizer(KubeObject target, String finalizer) {
        return finalizers(target, target.finalizers().stream().filter(other -> !other.equals(finalizer)));
    }

    private static Change finalizers(KubeObject target, Stream<String> finalizers) {
        return patch(target, Json.object("metadata", Json.object("finalizers", finalizers.toList())));
    }

    /** Deletes this very object, by its UID. */
    static Change delete(KubeObject target) {
        return new Delete(target, false);
    }

    /** Each change is made only if the one before it was. */
    static Change inOrder(Change... changes) {
        return new InOrder(List.of(changes));
    }

    record Create(KubeObject object) implements Change {
        @Override
        public String describe() {
            return "create " + object;
        }
    }

    record Patch(KubeObject target, String subresource, ObjectNode body, boolean ifUnchanged) implements Change {
        /** For a patch that is right whatever else has changed. It still requires the same UID. */
        public Patch regardless() {
            return new Patch(target, subresource, body, false);
        }

        /** For another object's status; a reconciler's own goes in its step. */
        public Patch ofStatus() {
            return new Patch(target, "status", body, ifUnchanged);
        }

        @Override
        public String describe() {
            return "update " + target;
        }
    }

    record Delete(KubeObject target, boolean ifUnchanged) implements Change {
        @Override
        public String describe() {
            return "delete " + target;
        }
    }

    /** A disruption budget's refusal comes back through {@link View#refusal}. */
    record Evict(KubeObject pod) implements Change {
        @Override
        public String describe() {
            return "evict " + pod + " in namespace " + pod.namespace();
        }
    }

    /** Alone, it runs in the background and is not started twice. Inside {@link InOrder} it is waited for. */
    record Run(Effect<?> effect) implements Change {
        @Override
        public String describe() {
            return effect.describe();
        }
    }

    record InOrder(List<Change> changes) implements Change {
        @Override
        public String describe() {
            return changes.stream().map(Change::describe).collect(Collectors.joining(", then "));
        }
    }
}
