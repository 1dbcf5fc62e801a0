package dev.settle.sandbox;

import dev.settle.cluster.Api;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Agent;
import dev.settle.sandbox.sim.Simulation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A control plane and its simulation, run by this process in a folder that is deleted afterwards. */
public final class LocalCluster implements Closeable {
    private final Path folder;
    private final Binaries binaries;
    private final ControlPlane controlPlane;
    private final Simulation simulation;

    private LocalCluster(Path folder, Binaries binaries, ControlPlane controlPlane, Simulation simulation) {
        this.folder = folder;
        this.binaries = binaries;
        this.controlPlane = controlPlane;
        this.simulation = simulation;
    }

    /**
     * Starts a cluster with no nodes.
     *
     * @param folder empty, and private to this user
     * @param agents what pods may run as {@code settle agent NAME}
     * @param progress hears of anything slow, such as a download
     */
    public static LocalCluster start(
            Path folder, List<Agent<?>> agents, Map<String, String> environment, Consumer<String> progress)
            throws IOException {
        Closeable undo = () -> {};
        try {
            Binaries binaries = Binaries.find(environment, progress);
            Identity identity = Identity.create();
            ControlPlane plane = new ControlPlane(binaries, identity, folder);
            undo = plane;
            plane.start();
            Simulation simulation = new Simulation(plane.api(), folder, agents, plane::kubeconfigFor, identity.tls());
            return new LocalCluster(folder, binaries, plane, simulation);
        } catch (IOException | RuntimeException e) {
            undo.close();
            Folders.delete(folder);
            throw e;
        }
    }

    public Api api() {
        return controlPlane.api();
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    public Simulation simulation() {
        return simulation;
    }

    public Path folder() {
        return folder;
    }

    /** The folder that kube-apiserver came from, which usually has kubectl too. */
    Path programs() {
        return binaries.apiServer().resolveSibling(".").normalize();
    }

    public void addNodes(List<KubeObject> nodes) {
        String version = api().getJson("/version").path("gitVersion").asText();
        nodes.parallelStream()
                .forEach(node -> api().create(SandboxNodes.joining(node, version, simulation.kubeletPort())));
    }

    @Override
    public synchronized void close() throws IOException {
        simulation.close();
        controlPlane.close();
        Folders.delete(folder);
    }
}
