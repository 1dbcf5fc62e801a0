package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.job.Pods;
import dev.settle.job.Simulated;
import dev.settle.reconcile.engine.WorkQueue;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Takes each pod from scheduling to its end, and finishes its deletion. */
final class Kubelet {
    private final Api api;
    private final Cache pods;
    private final Cache nodes;
    private final Behaviour.Script script;
    private final Agents agents;
    private final Scheduler scheduler;
    private final Loop loop;
    private final Map<Ref, PodRun> runs = new ConcurrentHashMap<>();
    private final Map<Ref, JsonNode> written = new ConcurrentHashMap<>();
    /** The pods that a change to a node may let start. */
    private final Set<Ref> homeless = ConcurrentHashMap.newKeySet();

    Kubelet(
            Api api,
            Cache pods,
            Cache nodes,
            Behaviour.Script script,
            Agents agents,
            WorkQueue<Loop.Task> queue,
            BooleanSupplier enabled) {
        this.api = api;
        this.pods = pods;
        this.nodes = nodes;
        this.script = script;
        this.agents = agents;
        this.scheduler = new Scheduler(api, nodes);
        this.loop = new Loop(queue, ref -> {
            Optional<KubeObject> pod = Loop.get(pods, ref);
            run(ref).filter(run -> !run.uid().equals(pod.map(KubeObject::uid).orElse("")))
                    .ifPresent(run -> forget(ref, run));
            homeless.remove(ref);
            if (enabled.getAsBoolean()) {
                pod.ifPresent(this::pass);
            }
        });
        Listener.to(nodes, (node, gone) -> homeless.forEach(loop::wake));
    }

    Optional<PodRun> run(Ref pod) {
        return Optional.ofNullable(runs.get(pod));
    }

    /** Makes a pass over every pod, and another whenever one changes. */
    void wakeAll() {
        pods.subscribeFromStart(loop);
    }

    private void forget(Ref ref, PodRun run) {
        run.stop("", "");
        runs.remove(ref);
        written.remove(ref);
    }

    private void pass(KubeObject pod) {
        if (!pod.terminating()
                && !runs.containsKey(pod.ref())
                && pod.text("/status/phase").equals("Pending")) {
            admit(pod);
        }
        run(pod.ref()).filter(run -> !Pods.isOver(pod)).ifPresent(run -> report(pod, run));
        if (pod.at("/metadata/deletionGracePeriodSeconds").asLong() > 0) {
            api.send(
                    "DELETE",
                    pod.ref(),
                    "",
                    Json.object("gracePeriodSeconds", 0, "preconditions", Map.of("uid", pod.uid())));
        }
    }

    private void admit(KubeObject pod) {
        // Noted before the nodes are read, so that a change in between is not missed.
        homeless.add(pod.ref());
        String node = pod.text("/spec/nodeName");
        if (node.isEmpty()) {
            scheduler.schedule(pod);
        } else if (Loop.get(nodes, Kind.NODE.ref("", node))
                .filter(found -> found.is("Ready"))
                .isPresent()) {
            homeless.remove(pod.ref());
            PodRun run = new PodRun(pod, script, agents, () -> loop.wake(pod.ref()));
            runs.put(pod.ref(), run);
            run.advance();
        }
    }

    private void report(KubeObject pod, PodRun run) {
        JsonNode deadline = pod.at("/spec/activeDeadlineSeconds");
        if (pod.terminating()) {
            run.stop("", "");
        } else if (deadline.isNumber()
                && !run.ended()
                && loop.hasPassed(pod.ref(), run.startTime().plusSeconds(deadline.asLong()))) {
            run.stop("DeadlineExceeded", "Pod was active on the node longer than the specified deadline");
        }
        ObjectNode status = run.status(pod);
        JsonNode progress = status.deepCopy().without("conditions");
        if (!progress.equals(written.get(pod.ref()))) {
            ObjectNode metadata = Json.object(
                    "uid", pod.uid(), "annotations", run.simulated() ? Map.of(Simulated.ANNOTATION, "true") : null);
            api.patch(pod.ref(), "status", Json.object("metadata", metadata, "status", status));
            written.put(pod.ref(), progress);
        }
    }
}
