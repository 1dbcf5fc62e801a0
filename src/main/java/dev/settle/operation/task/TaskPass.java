package dev.settle.operation.task;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.agent.Failure;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Cordons;
import dev.settle.operation.node.Finding;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** One pass over a task that has work left. Each stage is stored before what it allows is done. */
public final class TaskPass {
    private static final Duration PEER_PATIENCE = Duration.ofMinutes(10);

    private final KubeObject task;
    private final Lineage lineage;
    private final Controls controls;
    private final View view;
    private final Ledger ledger;
    private final Optional<KubeObject> node;
    private final Claim claim;

    public TaskPass(KubeObject task, Lineage lineage, View view) {
        this.task = task;
        this.lineage = lineage;
        this.controls = lineage.controls();
        this.view = view;
        this.ledger = new Ledger(task, controls);
        this.node = view.get(Nodes.ALL, TaskSpec.node(task));
        this.claim = new Claim(task, controls, view);
    }

    public Step decide() {
        return stored(next());
    }

    /** Ends a task that is its own root, and so has the last word on an abort. */
    public Step abort(String message) {
        return stored(stop(Life.ABORTED, message));
    }

    private Step stored(Step step) {
        int total = TaskSpec.of(task).commands().size();
        int done = ledger.life().completed() ? total : Math.max(0, Math.min(total, ledger.current() - 1));
        TaskStatus status = ledger.status();
        if (status.equals(TaskStatus.of(task))) {
            return step.reporting(status).progress(done, total);
        }
        // A status is not stored while a change is refused, and a deadline must count from the command's start.
        Step first =
                step.outcome() instanceof Outcome.Working && !step.changes().isEmpty() && status.attempt() != null
                        ? Step.of(step.outcome())
                        : step;
        return ledger.life().notingPause(task, first).recording(status).progress(done, total);
    }

    private Step next() {
        if (ledger.life().completed()) {
            return ended(completion(task, ledger.status()));
        } else if (ledger.life().failed()) {
            return afterFailure();
        } else if (hasSpentRecoveryMode(task)) {
            return working("Recovering", "recovering").doing(clearRecoveryMode(task));
        } else if (!ledger.inRange()) {
            return stop("IndexOutOfRange", TaskWords.command(task, ledger.current()) + " does not exist");
        } else if (node.isEmpty()) {
            return withoutNode();
        }
        boolean inFlight = TaskStatus.of(task).inFlight();
        Optional<Outcome> hold = controls.hold()
                .or(() -> controls.awaitsApproval(task)
                        ? Optional.of(TaskWords.awaitingApproval(task, controls))
                        : Optional.empty());
        ledger.hold(hold.isPresent(), view.now());
        if (!inFlight && controls.stopping()) {
            return stop(Life.ABORTED, TaskWords.command(task, ledger.current()) + " was not carried out: aborted");
        } else if (!inFlight && hold.isPresent()) {
            return Step.of(hold.get());
        }
        Optional<Finding.Waiting> unclaimed = inFlight ? Optional.empty() : claim.acquire();
        if (unclaimed.isPresent()) {
            return waiting(unclaimed.get());
        }
        TaskStatus.Attempt attempt = ledger.begin(node.get(), view.now());
        Optional<Finding> gate = inFlight ? Optional.empty() : controlPlaneGate(node.get(), attempt.since());
        return gate.isPresent() ? conclude(gate.get()) : run(node.get(), attempt);
    }

    /** The status records a recovery first and the spec is cleared second, so a kill between the two loses nothing. */
    public static boolean hasSpentRecoveryMode(KubeObject task) {
        return TaskSpec.of(task).recoveryMode() != null
                && task.generation() == TaskStatus.of(task).recoveredGeneration();
    }

    public static Change clearRecoveryMode(KubeObject task) {
        return Change.patch(task, Json.object("spec", Json.object("recoveryMode", Json.REMOVE)));
    }

    private Optional<Finding> controlPlaneGate(KubeObject here, Instant since) {
        return ledger.command().type().disrupts() && !controls.dryRun()
                ? new ControlPlane(view)
                        .objection(here)
                        .map(why -> Finding.waitUntil(since, PEER_PATIENCE, "ControlPlaneUnhealthy", why, view))
                : Optional.empty();
    }

    private Step run(KubeObject here, TaskStatus.Attempt attempt) {
        Command command = ledger.command();
        ApiCommands api = new ApiCommands(task, here, lineage, ledger, view);
        if (!command.type().onHost()) {
            return conclude(controls.dryRun() ? api.check(command) : api.advance(command, attempt.since()));
        }
        return switch (attempt.stage()) {
            case Started -> prepare(api, attempt);
            case Launched -> follow(here, attempt);
            case Verifying ->
                conclude(new Verification(task, here, view)
                        .of(ledger, Objects.requireNonNull(attempt.report()), attempt.since()));
        };
    }

    private Step prepare(ApiCommands api, TaskStatus.Attempt attempt) {
        Command command = ledger.command();
        Optional<String> objection = Optional.ofNullable(command.preflight()).flatMap(api::objection);
        if (objection.isPresent()) {
            return conclude(new Finding.Failed(objection.get()));
        }
        // Someone may have uncordoned the node since its drain, and pods may have come back.
        Optional<Finding> redrain = ledger.standingDrain()
                .filter(drain -> command.type().disrupts())
                .map(drain -> api.drain(drain, attempt.since()))
                .filter(finding -> !(finding instanceof Finding.Done));
        if (redrain.isPresent()) {
            return conclude(redrain.get());
        }
        ledger.reach(new TaskStatus.Attempt(TaskStatus.Stage.Launched, view.now(), 0, null));
        return working("StartingAgent", "starting the agent");
    }

    private Step follow(KubeObject here, TaskStatus.Attempt attempt) {
        AgentJob.State state = new AgentJob(task, here, lineage, view).advance(ledger, attempt.launch());
        if (state instanceof AgentJob.State.Pending pending) {
            return waiting(pending.why());
        } else if (state instanceof AgentJob.State.Failed failed) {
            ledger.doubt(failed.mayStillRun());
            return fail(failed.failure());
        } else if (state instanceof AgentJob.State.Reported reported) {
            return reported(reported.report(), attempt);
        }
        ledger.reach(new TaskStatus.Attempt(TaskStatus.Stage.Launched, view.now(), attempt.launch() + 1, null));
        return working("StartingAgent", "the agent was lost; another takes over from its journal");
    }

    private Step reported(Report report, TaskStatus.Attempt attempt) {
        if (report.equals(Report.NOT_BEGUN)) {
            ledger.startOver(view.now());
            return working("Running", "it had not begun on the node");
        } else if (Verification.follows(ledger.command().type()) && !report.simulated() && !controls.dryRun()) {
            ledger.reach(new TaskStatus.Attempt(TaskStatus.Stage.Verifying, view.now(), attempt.launch(), report));
            return working("Verifying", "checking the result");
        }
        TaskStatus.Verdict verdict = report.simulated() ? TaskStatus.Verdict.Simulated : success();
        return succeed(new TaskStatus.Result(verdict, report.message(), null, report.output()));
    }

    private Step conclude(Finding finding) {
        if (finding instanceof Finding.Done done) {
            return succeed(TaskStatus.Result.of(success(), done.message()));
        } else if (finding instanceof Finding.Failed failed) {
            return fail(new Failure(failed.message(), null, null));
        }
        return waiting((Finding.Waiting) finding);
    }

    private TaskStatus.Verdict success() {
        return controls.dryRun() ? TaskStatus.Verdict.Checked : TaskStatus.Verdict.Succeeded;
    }

    /** A refused write, as to a node that a policy guards, fails the command: it can then be retried like any other. */
    private Step waiting(Finding.Waiting why) {
        return why.changes().stream()
                .flatMap(change -> change instanceof Change.Patch patch
                        ? view.refusal(patch.target().ref()).stream()
                        : Stream.empty())
                .findFirst()
                .map(refusal -> fail(new Failure(why.message() + " was refused: " + refusal, null, null)))
                .orElseGet(() -> working(why.reason(), why.message()).doing(why.changes()));
    }

    private Step working(String reason, String message) {
        return Step.working(reason, TaskWords.command(task, ledger.current()) + ": " + message);
    }

    private Step succeed(TaskStatus.Result result) {
        String how = result.verdict() == TaskStatus.Verdict.Succeeded
                ? ""
                : " (" + result.verdict().name().toLowerCase(Locale.ROOT) + ")";
        String message = TaskWords.command(task, ledger.current()) + how + ": " + result.message();
        ledger.advance(result, view.now());
        return movedOn(message).noting("CommandCompleted", message);
    }

    private Step movedOn(String message) {
        return ledger.life().completed() ? ended(completion(task, ledger.status())) : Step.working("Running", message);
    }

    /** The outcome of a task that is complete. */
    public static Outcome completion(KubeObject task, TaskStatus status) {
        return status.summary().outcome(TaskSpec.node(task) + " is done");
    }

    private Step fail(Failure failure) {
        String message = TaskWords.command(task, ledger.current()) + " failed: " + Prose.head(failure.message(), 2000)
                + (failure.output() == null ? "" : "\n" + failure.output());
        ledger.note(new TaskStatus.Result(
                TaskStatus.Verdict.Failed, failure.message(), failure.exitCode(), failure.output()));
        return stop("ExecutionError", message).warning("CommandError", message);
    }

    private Step stop(String reason, String message) {
        ledger.fail(reason, message);
        return ended(ledger.life().failure());
    }

    /** An end is stored before the node is given up. The other way round, a lost write would take the node again. */
    private Step ended(Outcome outcome) {
        boolean keeps = ledger.mayStillRun() && !controls.stopping();
        List<Change> cleanUp = new ArrayList<>(keeps ? List.of() : claim.release());
        if (cleanUp.isEmpty() && ledger.life().failed()) {
            // Someone has uncordoned it, so the next cordon will not be ours.
            claim.nodes().stream()
                    .filter(here -> Cordons.isBy(here, lineage.root()) && !Nodes.isCordoned(here))
                    .forEach(here -> cleanUp.add(Cordons.uncordon(here)));
        }
        if (!ledger.life().completed() || node.isEmpty()) {
            cleanUp.addAll(AgentJob.leftovers(task, view));
        }
        Life stored = Life.of(task);
        return cleanUp.isEmpty() || stored.completed() || stored.failed()
                ? Step.of(outcome).doing(cleanUp)
                : Step.working("Finishing", "giving up " + TaskSpec.node(task));
    }

    private Step withoutNode() {
        String name = TaskSpec.node(task);
        if (Lineage.isRoot(task)) {
            return stop("NodeNotFound", "there is no node " + name);
        } else if (TaskSpec.of(task).has(Command.Type.UPGRADE_APPLY)) {
            return stop(
                    "NodeNotFound",
                    name + " is gone, and no other node may be upgraded before it; abort, and start again");
        }
        ledger.abandon(TaskStatus.Result.of(TaskStatus.Verdict.NodeGone, name + " was deleted"), view.now());
        return ended(completion(task, ledger.status()));
    }

    private Step afterFailure() {
        Step failure = ended(ledger.life().failure());
        Optional<TaskSpec.Recovery> recovery = controls.recovery(task);
        if (recovery.isEmpty() || !failure.changes().isEmpty()) {
            return failure;
        }
        String command = TaskWords.command(task, ledger.current());
        ledger.recover(recovery.get(), view.now());
        return recovery.get() == TaskSpec.Recovery.SkipFailedCommand
                ? movedOn(command + " is skipped").noting("TaskErrorSkip", command + " is skipped")
                : working("Recovering", "retrying").noting("TaskErrorRetry", command + " is retried");
    }
}
