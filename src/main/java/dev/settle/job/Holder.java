package dev.settle.job;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Optional;

/** The cluster-scoped object that holds a lock, written so that any feature can look it up. */
record Holder(Ref ref, String uid) {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(10);

    static Holder of(KubeObject object) {
        return new Holder(object.ref(), object.uid());
    }

    /** The holder that a lock's text names, unless that is the asker or is known to be gone. */
    static Optional<String> blocker(String text, KubeObject wanting, View view) {
        String[] parts = text.split("/", -1);
        if (parts.length != 6) {
            // Set by a person, to keep settle away.
            return Optional.of(text);
        }
        Holder holder = new Holder(new Kind(parts[0], parts[1], parts[2], parts[3], false).ref("", parts[4]), parts[5]);
        return holder.uid.equals(wanting.uid()) || holder.isGone(view)
                ? Optional.empty()
                : Optional.of(holder.ref.toString());
    }

    private boolean isGone(View view) {
        try {
            return view.ask(new Query.Fetch(ref, LOOK_AGAIN))
                    .filter(found -> found.uid().equals(uid))
                    .isEmpty();
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public String toString() {
        Kind kind = ref.kind();
        return String.join("/", kind.group(), kind.version(), kind.name(), kind.plural(), ref.name(), uid);
    }
}
