package dev.settle.sandbox;

import dev.settle.cluster.KubeObject;
import dev.settle.host.Agent;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The cluster that {@code --sandbox} works on: the one that is up, or else a temporary one that closing removes. */
public final class Sandbox implements Closeable {
    /** The agent image to name in the sandbox, where no image is pulled. */
    public static final String AGENT_IMAGE = "sandbox.invalid/settle:agent";

    /** One control-plane node and two workers. */
    public static final int DEFAULT_NODES = 3;

    private final Path folder;
    private final Closeable removal;

    private Sandbox(Path folder, Closeable removal) {
        this.folder = folder;
        this.removal = removal;
    }

    /**
     * The sandbox that is up, or a temporary one.
     *
     * @param agents what a temporary sandbox's pods may run
     * @param progress hears a line for each slow step
     */
    public static Sandbox use(List<Agent<?>> agents, Map<String, String> environment, Consumer<String> progress)
            throws IOException {
        Optional<Path> running = new SandboxHome(environment).running();
        if (running.isPresent()) {
            return new Sandbox(running.get(), () -> {});
        }
        progress.accept("starting a temporary sandbox; `settle sandbox up` starts one that stays");
        Path folder = Files.createTempDirectory("settle-sandbox-");
        Process janitor = Processes.janitor(folder);
        LocalCluster cluster = start(folder, SandboxNodes.counting(DEFAULT_NODES), agents, environment, progress);
        return new Sandbox(folder, () -> {
            cluster.close();
            Processes.stop(janitor);
        });
    }

    static LocalCluster start(
            Path folder,
            List<KubeObject> nodes,
            List<Agent<?>> agents,
            Map<String, String> environment,
            Consumer<String> progress)
            throws IOException {
        LocalCluster cluster = LocalCluster.start(folder, agents, environment, progress);
        try {
            cluster.addNodes(nodes);
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    public Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    /** Goes when the sandbox does, so it is the place for files that describe it, such as a queue history. */
    public Path folder() {
        return folder;
    }

    @Override
    public void close() throws IOException {
        removal.close();
    }
}
