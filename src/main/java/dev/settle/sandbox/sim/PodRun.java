package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** One pod on its node: its init containers in turn, then the others together. No container is restarted. */
final class PodRun {
    private static final String NOT_RUN = "the sandbox does not run this container\n";

    private final KubeObject pod;
    private final Behaviour.Script script;
    private final Agents agents;
    private final List<Future<?>> runningAgents = new ArrayList<>();
    private final Runnable changed;
    private final List<ContainerRun> init;
    private final List<ContainerRun> main;
    private final String startTime = Simulation.now();
    private int launched;
    private boolean simulated;
    private boolean stopped;
    private String reason = "";
    private String message = "";

    PodRun(KubeObject pod, Behaviour.Script script, Agents agents, Runnable changed) {
        this.pod = pod;
        this.script = script;
        this.agents = agents;
        this.changed = changed;
        String waiting = pod.at("/spec/initContainers").isEmpty() ? "ContainerCreating" : "PodInitializing";
        this.init = containers("/spec/initContainers", waiting);
        this.main = containers("/spec/containers", waiting);
    }

    private List<ContainerRun> containers(String pointer, String waiting) {
        return Json.items(pod.at(pointer)).stream()
                .map(spec -> new ContainerRun(spec, waiting))
                .toList();
    }

    String uid() {
        return pod.uid();
    }

    Instant startTime() {
        return Instant.parse(startTime);
    }

    synchronized boolean simulated() {
        return simulated;
    }

    /** Launches every container whose turn has come. */
    synchronized void advance() {
        List<ContainerRun> all = all().toList();
        while (!stopped
                && launched < all.size()
                && init.stream().limit(launched).allMatch(PodRun::letsNextStart)) {
            ContainerRun container = all.get(launched++);
            act(container, script.of(pod, container.name()));
        }
    }

    private static boolean letsNextStart(ContainerRun container) {
        return container.isSidecar() ? container.started() : container.succeeded();
    }

    private synchronized void act(ContainerRun container, Behaviour behaviour) {
        if (stopped) {
            return;
        }
        if (behaviour instanceof Behaviour.Exit exit) {
            container.end(exit);
        } else if (behaviour instanceof Behaviour.Hold hold) {
            if (hold.waitingReason().isEmpty()) {
                container.run(hold.log());
            } else {
                container.await(hold.waitingReason(), hold.message());
            }
            var unused = hold.next().thenAccept(next -> act(container, next));
        } else if (Agents.isAgent(container.spec())) {
            container.run("");
            runningAgents.add(agents.start(pod, container.spec(), end -> act(container, end)));
        } else {
            simulated = true;
            container.run(NOT_RUN);
            // A pod that would be restarted for ever has no end to skip to.
            if (!pod.text("/spec/restartPolicy").equals("Always") || init.contains(container)) {
                container.end(Behaviour.succeed(""));
            }
        }
        advance();
        notifyAll();
        changed.run();
    }

    /** Kills what is running, unless the pod has ended already. */
    synchronized void stop(String why, String explanation) {
        if (!ended()) {
            stopped = true;
            reason = why;
            message = explanation;
            all().filter(ContainerRun::running).forEach(container -> container.end(Behaviour.fail(137, "")));
            runningAgents.forEach(agent -> agent.cancel(true));
            notifyAll();
        }
    }

    synchronized boolean ended() {
        return stopped
                || main.stream().allMatch(ContainerRun::ended)
                || init.stream().anyMatch(container -> container.ended() && !letsNextStart(container));
    }

    /** What a container has written; empty if it has not started. */
    synchronized Optional<String> log(String name) {
        return named(name).filter(ContainerRun::started).map(ContainerRun::log);
    }

    /** Waits until the container has written more than this or has ended, and returns what is new. */
    synchronized String awaitLog(String name, int seen) throws InterruptedException {
        ContainerRun container = named(name).orElseThrow();
        while (container.running() && container.log().length() <= seen) {
            wait();
        }
        return container.log().substring(seen);
    }

    /** The status that a kubelet would write over the current one. */
    synchronized ObjectNode status(KubeObject current) {
        boolean initialized = init.stream().allMatch(PodRun::letsNextStart);
        boolean ready = !ended() && main.stream().allMatch(ContainerRun::running);
        String phase;
        if (ended()) {
            phase = !stopped && main.stream().allMatch(ContainerRun::succeeded) ? "Succeeded" : "Failed";
        } else {
            phase = main.stream().allMatch(ContainerRun::started) ? "Running" : "Pending";
        }
        String notReady = phase.equals("Succeeded") ? "PodCompleted" : ended() ? "PodFailed" : "ContainersNotReady";
        List<JsonNode> conditions = new ArrayList<>(Json.items(current.at("/status/conditions")));
        Conditions.set(conditions, "PodScheduled", true, "", "");
        Conditions.set(conditions, "PodReadyToStartContainers", !ended(), "", "");
        Conditions.set(conditions, "Initialized", initialized, initialized ? "" : "ContainersNotInitialized", "");
        Conditions.set(conditions, "ContainersReady", ready, ready ? "" : notReady, "");
        Conditions.set(conditions, "Ready", ready, ready ? "" : notReady, "");
        return Json.object(
                "phase", phase,
                "reason", reason.isEmpty() ? null : reason,
                "message", message.isEmpty() ? null : message,
                "startTime", startTime,
                "conditions", conditions,
                "initContainerStatuses", init.isEmpty() ? null : init.stream().map(ContainerRun::status).toList(),
                "containerStatuses", main.stream().map(ContainerRun::status).toList());
    }

    private Optional<ContainerRun> named(String name) {
        return all().filter(container -> container.name().equals(name)).findFirst();
    }

    private Stream<ContainerRun> all() {
        return Stream.concat(init.stream(), main.stream());
    }
}
