package dev.settle.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Connection;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.host.AtomicFiles;
import dev.settle.sandbox.sim.Simulation;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** etcd and kube-apiserver on loopback. Both want credentials that only the owner of the folder can read. */
public final class ControlPlane implements Closeable {
    /** The name of the context in the sandbox's kubeconfig. */
    public static final String CONTEXT = "settle-sandbox";

    private static final String LOOPBACK = "127.0.0.1";

    private final Binaries binaries;
    private final Identity identity;
    private final Path folder;
    private final String token = UUID.randomUUID().toString();
    private final int port;
    private final int etcdPort;
    private final int peerPort;
    private final Api api;
    private @Nullable Process etcd;
    private @Nullable Process apiServer;

    ControlPlane(Binaries binaries, Identity identity, Path folder) throws IOException {
        this.binaries = binaries;
        this.identity = identity;
        this.folder = folder;
        try (ServerSocket first = freePort();
                ServerSocket second = freePort();
                ServerSocket third = freePort()) {
            port = first.getLocalPort();
            etcdPort = second.getLocalPort();
            peerPort = third.getLocalPort();
        }
        OkHttpClient http = new OkHttpClient.Builder()
                .proxy(Proxy.NO_PROXY)
                .sslSocketFactory(identity.tls().getSocketFactory(), identity.trust())
                .addInterceptor(chain -> chain.proceed(chain.request()
                        .newBuilder()
                        .header("Authorization", "Bearer " + token)
                        .build()))
                .build();
        api = new Api(new Connection(CONTEXT, HttpUrl.get(url(port)), "default", http));
    }

    /** An administrator's client. */
    public Api api() {
        return api;
    }

    /** The text of an administrator's kubeconfig. */
    public String kubeconfig(String namespace) {
        return kubeconfig(port, identity, token, namespace);
    }

    /** The text of a kubeconfig that has the rights of a service account for a day. */
    public String kubeconfigFor(String namespace, String serviceAccount) {
        JsonNode request = Json.object("spec", Map.of("expirationSeconds", 86_400));
        JsonNode granted =
                api.send("POST", Simulation.SERVICE_ACCOUNT.ref(namespace, serviceAccount), "token", request);
        return kubeconfig(port, identity, granted.at("/status/token").asText(), namespace);
    }

    static String kubeconfig(int port, Identity identity, String userToken, String namespace) {
        String authority =
                Base64.getEncoder().encodeToString(identity.certificatePem().getBytes(StandardCharsets.UTF_8));
        return Json.pretty(Json.object(
                "apiVersion", "v1",
                "kind", "Config",
                "current-context", CONTEXT,
                "clusters",
                named("cluster", Map.of("server", url(port), "certificate-authority-data", authority)),
                "users", named("user", Map.of("token", userToken)),
                "contexts",
                named("context", Map.of("cluster", CONTEXT, "user", CONTEXT, "namespace", namespace))));
    }

    synchronized void start() throws IOException {
        write("tls.crt", identity.certificatePem());
        write("tls.key", identity.keyPem());
        write("tokens", token + ",sandbox-admin,sandbox-admin,system:masters\n");
        write("kubeconfig", kubeconfig("default"));
        Path log = folder.resolve("etcd.log");
        ProcessBuilder command = Processes.server(etcdCommand(), log).directory(folder.toFile());
        // etcd refuses a variable that a flag also sets, but only warns of one that its version does not know.
        command.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
        command.environment().putAll(Map.of("ETCD_UNSAFE_NO_FSYNC", "true", "ETCD_UNSUPPORTED_ARCH", "arm64"));
        etcd = command.start();
        // Started any earlier, the API server would back off for a second.
        Await.started("etcd", etcd, log, () -> listens(etcdPort));
        startApiServer();
    }

    /** Starts the API server, at the same address and with the same data each time, and waits until it is ready. */
    public synchronized void startApiServer() throws IOException {
        if (apiServer == null) {
            Path log = folder.resolve("kube-apiserver.log");
            apiServer = Processes.server(apiServerCommand(), log)
                    .directory(folder.toFile())
                    .start();
            Await.started("kube-apiserver", apiServer, log, () -> listens(port) && isReady());
        }
    }

    /** Kills the API server, as an outage would. */
    public synchronized void stopApiServer() throws IOException {
        if (apiServer != null) {
            Processes.stop(apiServer);
            apiServer = null;
        }
    }

    private List<String> etcdCommand() {
        return List.of(
                binaries.etcd().toString(),
                "--data-dir=etcd",
                "--listen-client-urls=" + url(etcdPort),
                "--advertise-client-urls=" + url(etcdPort),
                "--listen-peer-urls=" + url(peerPort),
                "--cert-file=tls.crt",
                "--key-file=tls.key",
                "--trusted-ca-file=tls.crt",
                "--client-cert-auth",
                "--peer-cert-file=tls.crt",
                "--peer-key-file=tls.key",
                "--peer-trusted-ca-file=tls.crt",
                "--peer-client-cert-auth",
                // A member that is alone still waits for an election.
                "--heartbeat-interval=20",
                "--election-timeout=100");
    }

    private List<String> apiServerCommand() {
        return List.of(
                binaries.apiServer().toString(),
                "--etcd-servers=" + url(etcdPort),
                "--etcd-cafile=tls.crt",
                "--etcd-certfile=tls.crt",
                "--etcd-keyfile=tls.key",
                "--bind-address=" + LOOPBACK,
                "--advertise-address=" + LOOPBACK,
                "--secure-port=" + port,
                "--tls-cert-file=tls.crt",
                "--tls-private-key-file=tls.key",
                "--kubelet-certificate-authority=tls.crt",
                "--kubelet-client-certificate=tls.crt",
                "--kubelet-client-key=tls.key",
                "--kubelet-preferred-address-types=InternalIP",
                "--token-auth-file=tokens",
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=tls.crt",
                "--service-account-signing-key-file=tls.key",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--endpoint-reconciler-type=none",
                "--allow-privileged",
                "--enable-priority-and-fairness=false",
                "--profiling=false",
                // Each of these adds a taint or a finalizer that only a controller that is not here would remove.
                "--disable-admission-plugins=TaintNodesByCondition,StorageObjectInUseProtection");
    }

    private boolean isReady() {
        Request request = new Request.Builder().url(url(port) + "/readyz").build();
        try (Response response = api.connection().http().newCall(request).execute()) {
            return response.isSuccessful()
                    && api.get(Kind.NAMESPACE.ref("", "default")).isPresent();
        } catch (IOException | ApiException e) {
            return false;
        }
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(LOOPBACK, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void write(String name, String text) throws IOException {
        AtomicFiles.write(folder.resolve(name), text.getBytes(StandardCharsets.UTF_8), AtomicFiles.PRIVATE);
    }

    private static List<Object> named(String field, Map<String, String> value) {
        return List.of(Json.object("name", CONTEXT, field, value));
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static String url(int port) {
        return "https://" + LOOPBACK + ":" + port;
    }

    @Override
    public synchronized void close() throws IOException {
        api.close();
        stopApiServer();
        if (etcd != null) {
            Processes.stop(etcd);
        }
    }
}
