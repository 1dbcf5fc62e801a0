package dev.settle.operation.task;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.node.Nodes;
import dev.settle.text.Prose;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of a task while one pass works on it. */
final class Ledger {
    private static final int MESSAGE_LIMIT = 2000;
    /** With the spec, its last applied copy and the conditions, a task stays well below etcd's 1.5 MiB. */
    private static final int RESULTS_LIMIT = 512 * 1024;

    private static final int BRIEF = 200;

    private final KubeObject task;
    private final Controls controls;
    private final List<Command> commands;
    private final List<TaskStatus.Result> results;
    private Life life;
    private int current;
    private int retries;
    private TaskStatus.@Nullable Attempt attempt;
    private Map<String, String> resources;
    private @Nullable String failedAt;
    private long recoveredGeneration;
    private @Nullable Instant cordonedSince;
    private boolean mayStillRun;

    Ledger(KubeObject task, Controls controls) {
        TaskStatus stored = TaskStatus.of(task);
        this.task = task;
        this.controls = controls;
        this.commands = TaskSpec.of(task).commands();
        this.results = new ArrayList<>(stored.results());
        this.life = Life.of(task);
        this.current = stored.currentCommand() == 0 ? 1 : stored.currentCommand();
        this.retries = stored.retries();
        this.attempt = stored.attempt();
        this.resources = stored.resources();
        this.failedAt = stored.failedAt();
        this.cordonedSince = stored.cordonedSince();
        this.mayStillRun = stored.mayStillRun();
        this.recoveredGeneration = stored.recoveredGeneration();
    }

    Life life() {
        return life;
    }

    int current() {
        return current;
    }

    boolean inRange() {
        return current >= 1 && current <= commands.size();
    }

    Command command() {
        return commands.get(current - 1);
    }

    Map<String, String> resources() {
        return resources;
    }

    Optional<TaskStatus.Attempt> attempt() {
        return Optional.ofNullable(attempt);
    }

    /** The drain that earlier commands did and did not undo. A skipped one does not count. */
    Optional<Action.OnNodes> standingDrain() {
        Optional<Action.OnNodes> drain = Optional.empty();
        for (int i = 0; i < Math.min(current - 1, results.size()); i++) {
            Command earlier = commands.get(i);
            if (earlier.type() == Command.Type.DRAIN && results.get(i).verdict() == TaskStatus.Verdict.Succeeded) {
                drain = Optional.of(earlier.as(Action.OnNodes.class));
            } else if (earlier.type() == Command.Type.UNCORDON) {
                drain = Optional.empty();
            }
        }
        return drain;
    }

    /** The source of the kubeadm that earlier commands install. */
    Optional<Action.Release> kubeadmSource() {
        return commands.subList(0, current - 1).stream()
                .flatMap(earlier -> Stream.ofNullable(earlier.upgradeKubeadm()))
                .reduce((first, second) -> second);
    }

    void hold(boolean paused, Instant now) {
        // Time spent paused is not held against a deadline.
        if (life.paused()
                && !paused
                && attempt != null
                && inRange()
                && command().type() != Command.Type.WAIT) {
            attempt = new TaskStatus.Attempt(attempt.stage(), now, attempt.launch(), attempt.report());
        }
        life = life.pause(paused);
    }

    /** Starts the task and its current command, where they have not started. */
    TaskStatus.Attempt begin(KubeObject node, Instant now) {
        if (!life.started()) {
            life = life.start(now);
            resources = Nodes.extendedResources(node);
        }
        if (attempt == null) {
            // Times are stored to the second, and a wait must not come out short.
            attempt = new TaskStatus.Attempt(
                    TaskStatus.Stage.Started, now.plusMillis(999).truncatedTo(ChronoUnit.SECONDS), 0, null);
        }
        return attempt;
    }

    /** Notes whether the nodes to drain are cordoned now, and returns since when they have been. */
    Instant cordoned(boolean all, Instant now) {
        cordonedSince = all ? Objects.requireNonNullElse(cordonedSince, now) : null;
        return Objects.requireNonNullElse(cordonedSince, Instant.MAX);
    }

    boolean mayStillRun() {
        return mayStillRun;
    }

    void doubt(boolean running) {
        mayStillRun = running;
    }

    /** Goes back before the gates, under a new journal, when no agent had begun. */
    void startOver(Instant now) {
        retries++;
        attempt = new TaskStatus.Attempt(TaskStatus.Stage.Started, now, 0, null);
    }

    void reach(TaskStatus.Attempt next) {
        attempt = next;
    }

    /** Ends the current command and moves on. */
    void advance(TaskStatus.Result result, Instant now) {
        note(result);
        attempt = null;
        if (inRange() && command().type() == Command.Type.UNCORDON) {
            cordonedSince = null;
        }
        if (current < commands.size()) {
            current++;
        } else {
            life = life.complete(now);
        }
    }

    void abandon(TaskStatus.Result result, Instant now) {
        note(result);
        attempt = null;
        life = life.complete(now);
    }

    void fail(String reason, String message) {
        life = life.fail(reason, message);
        attempt = null;
        failedAt = controls.retryRequest();
    }

    void note(TaskStatus.Result result) {
        results.subList(Math.max(0, Math.min(results.size(), current - 1)), results.size())
                .clear();
        results.add(new TaskStatus.Result(
                result.verdict(), Prose.head(result.message(), MESSAGE_LIMIT), result.exitCode(), result.output()));
        for (int i = 0; i < results.size() - 1 && Json.size(results) > RESULTS_LIMIT; i++) {
            TaskStatus.Result old = results.get(i);
            results.set(
                    i, new TaskStatus.Result(old.verdict(), Prose.head(old.message(), BRIEF), old.exitCode(), null));
        }
    }

    void recover(TaskSpec.Recovery how, Instant now) {
        life = life.recover();
        failedAt = null;
        cordonedSince = null;
        mayStillRun = false;
        recoveredGeneration = task.generation();
        TaskStatus.Result failure = results.size() == current && current > 0
                ? results.remove(current - 1)
                : TaskStatus.Result.of(TaskStatus.Verdict.Failed, "");
        if (how == TaskSpec.Recovery.SkipFailedCommand) {
            advance(
                    new TaskStatus.Result(
                            TaskStatus.Verdict.Skipped, failure.message(), failure.exitCode(), failure.output()),
                    now);
        } else {
            retries++;
            // Asking for a retry is approval enough.
            attempt = life.started() ? new TaskStatus.Attempt(TaskStatus.Stage.Started, now, 0, null) : null;
        }
    }

    TaskStatus status() {
        boolean started = life.started();
        return new TaskStatus(
                life.phase(task),
                life.startTime(),
                life.completionTime(),
                life.paused(),
                life.errorReason(),
                life.errorMessage(),
                started ? current : 0,
                started ? current + "/" + commands.size() : null,
                attempt,
                retries,
                List.copyOf(results),
                resources,
                cordonedSince,
                mayStillRun,
                failedAt,
                recoveredGeneration,
                controls.frozenDigest(task, started));
    }
}
