package dev.settle.kubebench;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Query;
import java.util.Optional;

/** One object, if it exists and we may read it. For facts that a benchmark can do without. */
record Lookup(Ref ref) implements Query<Lookup.Answer> {
    /** @param allowed false if the server would not say */
    record Answer(Optional<KubeObject> object, boolean allowed) {}

    @Override
    public Answer ask(Api api) {
        try {
            return new Answer(api.get(ref), true);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return new Answer(Optional.empty(), false);
            }
            throw e;
        }
    }
}
