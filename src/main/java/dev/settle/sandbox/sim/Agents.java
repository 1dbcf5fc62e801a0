package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Agent;
import dev.settle.host.AgentRunner;
import dev.settle.host.Causes;
import dev.settle.host.FolderHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Really runs the containers whose arguments are {@code agent NAME}, in this process and against a folder. */
final class Agents {
    /** What a fresh kubeadm node has, as far as agents look. */
    private static final Map<String, String> NODE_FILES = Map.of("etc/containerd/config.toml", """
            version = 2

            [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
              runtime_type = "io.containerd.runc.v2"

            [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
              SystemdCgroup = true
            """);

    private final Api api;
    private final Path folder;
    private final List<Agent<?>> agents;
    private final Simulation.Logins logins;
    private final ExecutorService onNodes = Executors.newFixedThreadPool(8, Loop::thread);
    /** Not bounded, because such an agent may wait for other pods. */
    private final ExecutorService inPods = Executors.newCachedThreadPool(Loop::thread);

    Agents(Api api, Path folder, List<Agent<?>> agents, Simulation.Logins logins) {
        this.api = api;
        this.folder = folder;
        this.agents = agents;
        this.logins = logins;
    }

    static boolean isAgent(JsonNode container) {
        JsonNode args = container.path("args");
        return args.size() == 2 && args.path(0).asText().equals("agent") && !container.has("command");
    }

    /** Made on first use, so that a node that nothing runs on costs nothing. */
    synchronized Path nodeFolder(String node) throws IOException {
        Path root = folder.resolve("nodes").resolve(node);
        if (!Files.exists(root)) {
            for (Map.Entry<String, String> file : NODE_FILES.entrySet()) {
                Path path = root.resolve(file.getKey());
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.getValue());
            }
        }
        return root;
    }

    /** Runs the agent, then tells how the container ended or why it could not start. */
    Future<?> start(KubeObject pod, JsonNode container, Consumer<Behaviour> then) {
        boolean onNode = container.path("env").findValuesAsText("name").contains("SETTLE_HOST_ROOT");
        return (onNode ? onNodes : inPods).submit(() -> then.accept(run(pod, container, onNode)));
    }

    void close() {
        onNodes.shutdownNow();
        inPods.shutdownNow();
        try {
            // An agent that is still writing would leave files in a folder that is about to be deleted.
            onNodes.awaitTermination(2, TimeUnit.SECONDS);
            inPods.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Behaviour run(KubeObject pod, JsonNode container, boolean onNode) {
        try {
            ContainerInputs inputs = new ContainerInputs(api, pod, container);
            Map<String, String> environment = inputs.environment();
            Path root = onNode
                    ? nodeFolder(pod.text("/spec/nodeName"))
                    : Files.createDirectories(
                            folder.resolve("pods").resolve(pod.namespace()).resolve(pod.name()));
            if (!onNode && pod.at("/spec/automountServiceAccountToken").asBoolean(true)) {
                String login = logins.kubeconfig(pod.namespace(), pod.text("/spec/serviceAccountName"));
                environment.put(
                        "KUBECONFIG",
                        Files.writeString(root.resolve("kubeconfig"), login).toString());
            }
            FolderHost host = new FolderHost(root, environment);
            if (!onNode) {
                inputs.mountVolumes(host);
            }
            AgentRunner.Result result =
                    AgentRunner.run(agents, container.at("/args/1").asText(), host);
            Behaviour.Exit exit = result.exitCode() == 0
                    ? Behaviour.succeed(result.report())
                    : Behaviour.fail(result.exitCode(), result.report());
            return exit.logging(host.logged().stream().map(line -> line + "\n").collect(Collectors.joining()));
        } catch (IOException | RuntimeException e) {
            return Behaviour.waiting("CreateContainerConfigError", Causes.of(e));
        }
    }
}
