package dev.settle.testing;

import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Source;
import dev.settle.host.Host;
import dev.settle.sandbox.sim.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The disposable real cluster of the end-to-end tests. It is named by {@code SETTLE_E2E_*} variables and is never the
 * current context. Closing it deletes the namespaces that it made.
 */
public final class RealCluster implements AutoCloseable {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private final Path kubeconfig =
            Path.of(required("SETTLE_E2E_KUBECONFIG", "the kubeconfig of a cluster that may be damaged"));
    private final Api api = new Api(Login.connect(Login.Options.of(kubeconfig)));
    private final List<KubeObject> namespaces = new ArrayList<>();

    private RealCluster() {}

    public static RealCluster connect() {
        return new RealCluster();
    }

    public Api api() {
        return api;
    }

    public Path kubeconfig() {
        return kubeconfig;
    }

    public String image() {
        return required("SETTLE_E2E_IMAGE", "an image of this build of settle that the nodes can run");
    }

    /** Where a test's own server must listen for nodes and pods to reach it. */
    public String host() {
        return required("SETTLE_E2E_HOST", "an address of this machine that the nodes can reach");
    }

    /** Variables that point settle at this cluster and its image. */
    public Map<String, String> environment() {
        return Map.of("KUBECONFIG", kubeconfig.toString(), "SETTLE_AGENT_IMAGE", image());
    }

    /** A new namespace, ready for pods. */
    public String newNamespace() {
        String name = "settle-e2e-" + UUID.randomUUID().toString().substring(0, 8);
        namespaces.add(api.create(KubeObject.of(Kind.NAMESPACE.ref("", name))));
        TestCluster.eventually()
                .until(() ->
                        api.get(Simulation.SERVICE_ACCOUNT.ref(name, "default")).isPresent());
        return name;
    }

    public List<String> workers() {
        return nodes(false);
    }

    public List<String> controlPlanes() {
        return nodes(true);
    }

    /** Sets a node's label, or with a null value removes it. */
    public void label(String node, String key, String value) {
        Map<String, Object> labels = Map.of(key, value == null ? Json.REMOVE : value);
        api.patch(Kind.NODE.ref("", node), "", Json.object("metadata", Map.of("labels", labels)));
    }

    /** Runs a command on a node as root, and returns its standard output. It must succeed. */
    public String on(String node, String... command) {
        return new String(bytesFrom(node, command), StandardCharsets.UTF_8);
    }

    public byte[] bytesFrom(String node, String... command) {
        try {
            Process process = onNode(node, command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            process.getOutputStream().close();
            byte[] output = process.getInputStream().readAllBytes();
            int code = process.onExit().join().exitValue();
            if (code != 0) {
                throw new AssertionError(String.join(" ", command) + " exited with " + code + " on " + node);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command that may fail. */
    public Host.Output tryOn(String node, String... command) {
        try {
            Process process = onNode(node, command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Host.Output(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ProcessBuilder onNode(String node, String... command) {
        String prefix =
                required("SETTLE_E2E_NODE_EXEC", "a command that takes a node's name and a command to run there");
        List<String> words = new ArrayList<>(List.of(prefix.strip().split("\\s+", -1)));
        words.add(node);
        words.addAll(List.of(command));
        return new ProcessBuilder(words);
    }

    private List<String> nodes(boolean controlPlane) {
        return api.list(Source.of(Kind.NODE)).stream()
                .filter(node -> node.label(CONTROL_PLANE).isPresent() == controlPlane)
                .map(KubeObject::name)
                .toList();
    }

    private static String required(String variable, String meaning) {
        String value = System.getenv(variable);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException("set " + variable + " to " + meaning + "; see docs/development.md");
        }
        return value;
    }

    @Override
    public void close() {
        try (api) {
            namespaces.forEach(namespace -> api.delete(namespace, false));
        }
    }
}
