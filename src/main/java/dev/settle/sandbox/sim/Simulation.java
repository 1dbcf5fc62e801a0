package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.host.Agent;
import dev.settle.reconcile.engine.WorkQueue;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** Plays the controller manager, the scheduler and every kubelet against a real API server. */
public final class Simulation implements Closeable {
    public static final Kind SERVICE_ACCOUNT = new Kind("", "v1", "ServiceAccount", "serviceaccounts", true);

    private static final Fields NODE = Fields.of("spec.taints", "spec.unschedulable", "status.conditions");

    private static final int WORKERS = 8;

    private final WorkQueue<Loop.Task> queue = new WorkQueue<>(System::nanoTime);
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS, Loop::thread);
    private final Caches caches;
    private final Cache jobs;
    private final Agents agents;
    private final JobController jobController;
    private final Kubelet kubelet;
    private final GarbageCollector collector;
    private final LogServer logs;
    private volatile Behaviour.Script script = (pod, container) -> Behaviour.USUAL;
    private volatile boolean running;

    /** Makes the text of a kubeconfig that logs in as a service account. */
    public interface Logins {
        String kubeconfig(String namespace, String serviceAccount);
    }

    /**
     * Starts it, on an API server that is up.
     *
     * @param tls by which the API server and the kubelets know each other
     */
    public Simulation(Api api, Path folder, List<Agent<?>> knownAgents, Logins logins, SSLContext tls)
            throws IOException {
        caches = new Caches(api, true);
        Cache nodes = caches.of(Source.of(Kind.NODE).keeping(NODE));
        Cache pods = caches.of(Source.of(Kind.POD));
        Cache spaces = caches.of(Source.of(Kind.NAMESPACE));
        jobs = caches.of(Source.of(Kind.JOB));
        agents = new Agents(api, folder, knownAgents, logins);
        jobController = new JobController(api, jobs, pods, queue, () -> running);
        kubelet = new Kubelet(api, pods, nodes, (pod, name) -> script.of(pod, name), agents, queue, () -> running);
        collector = new GarbageCollector(
                api, Map.of(Kind.NODE, nodes, Kind.POD, pods, Kind.NAMESPACE, spaces, Kind.JOB, jobs), queue);
        new Namespaces(api, spaces, collector::kinds, queue).addServiceAccount("default");
        logs = new LogServer(tls, kubelet::run);
        runWorkloads(true);
        for (int i = 0; i < WORKERS; i++) {
            workers.execute(() -> Loop.work(queue));
        }
    }

    public int kubeletPort() {
        return logs.port();
    }

    /** The folder that stands for a node's file system. */
    public Path nodeFolder(String node) throws IOException {
        return agents.nodeFolder(node);
    }

    /** Decides what the containers do that start from now on. */
    public void script(Behaviour.Script replacement) {
        script = replacement;
    }

    /** While off, Jobs and pods are left exactly as they are. Namespaces and garbage are still looked after. */
    public void runWorkloads(boolean on) {
        running = on;
        jobController.wakeAll();
        kubelet.wakeAll();
    }

    /** Hears of every version of every Job. */
    public void onJob(Consumer<KubeObject> listener) {
        Listener.to(jobs, (job, gone) -> listener.accept(job));
    }

    /** A condition that has just changed. An empty reason or message is left out. */
    public static ObjectNode condition(String type, boolean holds, String reason, String message) {
        return Json.object(
                "type", type,
                "status", holds ? "True" : "False",
                "lastTransitionTime", now(),
                "reason", reason.isEmpty() ? null : reason,
                "message", message.isEmpty() ? null : message);
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    @Override
    public void close() {
        queue.close();
        workers.shutdownNow();
        caches.close();
        collector.stop();
        logs.close();
        agents.close();
    }
}
