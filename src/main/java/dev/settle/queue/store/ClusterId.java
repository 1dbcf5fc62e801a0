package dev.settle.queue.store;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.Optional;

/**
 * Which cluster a row belongs to.
 *
 * @param id the UID of its kube-system namespace, which is the same from a laptop and from a pod
 */
public record ClusterId(String id, String server) {
    /** Someone who may not read that namespace carries on with what the store knows of the server, or its address. */
    public static ClusterId ask(Api api, Store store) throws StoreException {
        String server = api.connection().server().toString();
        try {
            return new ClusterId(
                    api.get(Kind.NAMESPACE.ref("", "kube-system"))
                            .map(KubeObject::uid)
                            .orElse(server),
                    server);
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            return recall(api, store).orElse(new ClusterId(server, server));
        }
    }

    /** The cluster that was last synced through this server. It makes no request. */
    public static Optional<ClusterId> recall(Api api, Store store) throws StoreException {
        String server = api.connection().server().toString();
        List<ClusterId> known = store.read(
                List.of(),
                sql -> sql.query(
                        "SELECT cluster FROM settle_sync WHERE server = ? ORDER BY synced_at DESC LIMIT 1",
                        List.of(server),
                        row -> new ClusterId(row.getString(1), server)));
        return known.stream().findFirst();
    }
}
