package dev.settle.queue.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Api;
import dev.settle.cluster.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Base64;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterIdTest {
    @TempDir
    private Path folder;

    @Test
    void clustersAtOneAddressAreToldApartByTheirAuthorities() throws IOException, GeneralSecurityException {
        // Any two certificates will do.
        TrustManagerFactory roots = TrustManagerFactory.getInstance("PKIX");
        roots.init((KeyStore) null);
        X509Certificate[] some = ((X509TrustManager) roots.getTrustManagers()[0]).getAcceptedIssuers();
        ClusterId first = new ClusterId("first", ClusterId.serverOf(trusting(some[0])));

        try (Store store = new Store(new StoreAddress.Sqlite(folder.resolve("queue.db")))) {
            Ledger ledger = Ledger.forWatches(store, first);
            StoreContract.write(ledger, StoreContract.read(ledger, Book.JOBS), delta -> {});

            assertThat(ClusterId.recall(trusting(some[0]), store)).contains(first);
            assertThat(ClusterId.recall(trusting(some[1]), store)).isEmpty();
        }
    }

    @Test
    void theMachinesRootsAreNoPartOfAClustersName() throws IOException {
        assertThat(ClusterId.serverOf(api(""))).isEqualTo("https://127.0.0.1:1/");
    }

    private Api trusting(X509Certificate authority) throws IOException, GeneralSecurityException {
        Path pem = Files.writeString(
                folder.resolve("ca.crt"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(authority.getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        return api("certificate-authority: '" + pem + "'");
    }

    /** It is never called. */
    private Api api(String trust) throws IOException {
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                {apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: c}}],
                 clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1', %s}}], users: [{name: c, user: {token: none}}]}
                """.formatted(trust));
        return new Api(Login.connect(Login.Options.of(kubeconfig)));
    }
}
