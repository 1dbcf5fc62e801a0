package dev.settle.queue.store;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.X509TrustManager;

/**
 * Which cluster a row belongs to.
 *
 * @param id the UID of its kube-system namespace, which is the same from a laptop and from a pod
 * @param server its address and a digest of its certificate authority, because many clusters share an address
 */
public record ClusterId(String id, String server) {
    /** More than these are the machine's public roots, which change with its updates and tell no cluster apart. */
    private static final int MOST_AUTHORITIES = 10;

    /** Someone who may not read that namespace carries on with what the store knows of the server, or its address. */
    public static ClusterId ask(Api api, Store store) throws StoreException {
        String server = serverOf(api);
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
        String server = serverOf(api);
        List<ClusterId> known = store.read(
                List.of(),
                sql -> sql.query(
                        "SELECT cluster FROM settle_sync WHERE server = ? ORDER BY synced_at DESC LIMIT 1",
                        List.of(server),
                        row -> new ClusterId(row.getString(1), server)));
        return known.stream().findFirst();
    }

    static String serverOf(Api api) {
        String address = api.connection().server().toString();
        X509TrustManager trust = api.connection().http().x509TrustManager();
        List<X509Certificate> authorities = trust == null ? List.of() : List.of(trust.getAcceptedIssuers());
        if (authorities.isEmpty() || authorities.size() > MOST_AUTHORITIES) {
            return address;
        }
        // A renewed certificate keeps its key.
        List<String> keys = authorities.stream()
                .map(authority ->
                        HexFormat.of().formatHex(authority.getPublicKey().getEncoded()))
                .distinct()
                .sorted()
                .toList();
        return address + "#" + Names.digest(keys);
    }
}
