package dev.settle.operation.task;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.job.AgentPod;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.JobState;
import dev.settle.job.Jobs;
import dev.settle.operation.agent.Failure;
import dev.settle.operation.agent.Request;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Finding;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The Job that carries one try of one command to its node, and what came of it. */
record AgentJob(KubeObject task, KubeObject node, Lineage lineage, View view) {
    /** An agent that is lost is replaced this often. The journal keeps its successor from repeating anything. */
    private static final int RELAUNCHES = 3;

    private static final Set<String> NOT_LOST =
            Set.of("DeadlineExceeded", "FailedCreate", "Unschedulable", "CannotStart");
    /** The agent's own exit codes end here; above are signals. */
    private static final int LAST_OWN_CODE = 4;

    private static final Duration START_PATIENCE = Duration.ofMinutes(10);
    private static final Duration START_PATIENCE_IF_NOT_READY = Duration.ofMinutes(2);
    private static final Duration SILENCE = Duration.ofMinutes(15);
    private static final Duration REPORT_PATIENCE = Duration.ofSeconds(10);
    private static final Duration GATES_HOLD = Duration.ofMinutes(1);
    private static final Duration KEEP = Duration.ofHours(1);

    sealed interface State {
        record Pending(Finding.Waiting why) implements State {}

        record Reported(Report report) implements State {}

        record Failed(Failure failure, boolean mayStillRun) implements State {}

        record Lost() implements State {}
    }

    /** The same for every agent of this try, and for no other try. */
    static String journalId(KubeObject task) {
        return Names.unique(task.name(), task.uid(), TaskStatus.stepId(task));
    }

    /** Deletions of the Jobs whose pods could still start or run, once nobody waits for them. */
    static List<Change> leftovers(KubeObject task, View view) {
        if (!TaskSpec.of(task).needsAgent()) {
            return List.of();
        }
        return view.ownedBy(Jobs.in(view.systemNamespace()), task).stream()
                .filter(job -> !job.terminating() && !job.is("Complete") && !job.is("Failed"))
                .filter(job -> JobState.report(job, view).isEmpty())
                .map(Change::delete)
                .toList();
    }

    State advance(Ledger ledger, int launch) {
        Ref ref = Kind.JOB.ref(view.systemNamespace(), Names.unique(task.name(), journalId(task), launch));
        Optional<KubeObject> found =
                view.get(Jobs.in(ref.namespace()), ref.name()).filter(job -> job.isOwnedBy(task));
        if (found.isEmpty()) {
            return create(ref, ledger, launch);
        }
        KubeObject job = found.get();
        JobState state = JobState.of(job, view);
        if (state instanceof JobState.Succeeded) {
            return succeeded(job, launch);
        } else if (state instanceof JobState.Failed failed) {
            return failed(failed, launch);
        } else if (state instanceof JobState.Waiting waiting) {
            boolean ready = node.is("Ready");
            String why = ready ? waiting.message() : node.name() + " is not Ready";
            return view.hasPassed(job.created().plus(ready ? START_PATIENCE : START_PATIENCE_IF_NOT_READY))
                    ? failure("the agent did not start: " + why, launch > 0)
                    : new State.Pending(new Finding.Waiting("StartingAgent", "starting the agent: " + why));
        }
        return running(ledger.command());
    }

    /** A node that has fallen silent leaves its pods as they were. Only a user's program may mean that to last. */
    private State running(Command command) {
        if (node.is("Ready")) {
            return new State.Pending(new Finding.Waiting("Running", "running"));
        }
        Optional<Instant> since = node.condition("Ready").flatMap(KubeObject.Condition::since);
        return command.type() != Command.Type.EXEC
                        && since.filter(time -> view.hasPassed(time.plus(SILENCE)))
                                .isPresent()
                ? failure(
                        node.name() + " has not been Ready for " + Durations.format(SILENCE)
                                + ", so the command's result is unknown",
                        true)
                : new State.Pending(new Finding.Waiting(
                        "Running", "running, as far as is known: " + node.name() + " is not Ready"));
    }

    private State succeeded(KubeObject job, int launch) {
        Optional<String> report = JobState.report(job, view).filter(text -> !text.isEmpty());
        if (report.isPresent()) {
            try {
                return new State.Reported(Json.bind(Json.parse(report.get()), Report.class));
            } catch (IllegalArgumentException e) {
                return failure("the agent's report was not understood; is its image this version of settle?", false);
            }
        }
        Instant ended =
                job.condition("Complete").flatMap(KubeObject.Condition::since).orElse(job.created());
        return view.hasPassed(ended.plus(REPORT_PATIENCE))
                ? lost(launch, "its report was lost")
                : new State.Pending(new Finding.Waiting("Running", "running"));
    }

    private static State failed(JobState.Failed failed, int launch) {
        OptionalInt code = failed.exitCode();
        if (code.orElse(0) == 1 && failed.reason().equals("Error")) {
            return new State.Failed(Failure.parse(failed.message()), false);
        }
        boolean lost = code.isPresent()
                ? code.getAsInt() > LAST_OWN_CODE
                : !NOT_LOST.contains(failed.reason())
                        && (failed.container().isEmpty() || !failed.message().contains("cannot start"));
        return lost
                ? lost(launch, failed.explain())
                : failure(
                        "the agent failed: " + failed.explain(),
                        launch > 0 || failed.reason().equals("DeadlineExceeded"));
    }

    private static State lost(int launch, String why) {
        return launch < RELAUNCHES
                ? new State.Lost()
                : failure((launch + 1) + " agents were lost, so the command's result is unknown: " + why, true);
    }

    private static State failure(String text, boolean mayStillRun) {
        return new State.Failed(Failure.parse(Prose.head(text, 4000)), mayStillRun);
    }

    private State create(Ref ref, Ledger ledger, int launch) {
        Optional<String> image = view.agentImage(lineage.root());
        Optional<String> refused = view.refusal(ref);
        if (image.isEmpty()) {
            return failure("there is no image for the agent; name one with --agent-image", launch > 0);
        } else if (refused.isPresent()) {
            return failure("the agent's Job was refused: " + refused.get(), launch > 0);
        }
        Request request = request(ledger);
        List<String> secrets =
                lineage.operation().map(OperationSpec::imagePullSecrets).orElse(List.of());
        ObjectNode pod = AgentPod.onNode(node.name(), image.get(), Request.AGENT, request, secrets);
        // A node that is short of disk or memory would otherwise turn the agent away, or evict it half-way.
        pod.put("priorityClassName", "system-node-critical");
        Map<String, String> labels = new HashMap<>(task.labels());
        labels.keySet().retainAll(Set.of(Kinds.OPERATION_LABEL, Kinds.UID_LABEL));
        KubeObject job = Jobs.of(ref, labels, pod, request.deadline(), KEEP).ownedBy(task);
        return new State.Pending(new Finding.Waiting("StartingAgent", "starting the agent", Change.create(job)));
    }

    /** A driver may have died between passing the gates and making the Job. What it saw then may no longer hold. */
    private boolean mustNotBegin(Ledger ledger) {
        return lineage.controls().stopping()
                || lineage.controls().hold().isPresent()
                || ledger.attempt()
                        .filter(attempt -> attempt.since().plus(GATES_HOLD).isBefore(view.now()))
                        .isPresent();
    }

    private Request request(Ledger ledger) {
        Command command = ledger.command();
        boolean controlPlane = ControlPlaneTurn.isControlPlane(node);
        Optional<Version> server = Optional.empty();
        if (command.type() == Command.Type.KUBELET || command.type() == Command.Type.UPGRADE_APPLY) {
            // The kubelet of a control-plane node follows its own API server, before the others have moved.
            server = controlPlane ? new ControlPlane(view).version(node) : new ControlPlane(view).oldestVersion();
        }
        // The groups of one hop share a folder, and no hop overwrites another's.
        String hop = task.label(Kinds.ORDER_LABEL)
                .map(order ->
                        Version.find(order).map(version -> "before-" + version).orElse(order))
                .filter(Names::isDnsSubdomain)
                .orElse("01");
        return new Request(
                journalId(task),
                node.name(),
                Nodes.architecture(node),
                controlPlane,
                lineage.controls().dryRun(),
                mustNotBegin(ledger),
                server.map(Version::toString).orElse(null),
                lineage.backups() + "/" + hop,
                ledger.kubeadmSource().orElse(null),
                command);
    }
}
