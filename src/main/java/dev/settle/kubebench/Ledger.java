package dev.settle.kubebench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.job.JobState;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.KubebenchStatus.Setup;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Stage;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The status of one job as a pass changes it. The first failure that is written in it is the job's verdict. */
final class Ledger {
    static final String SPEC_CHANGED = "SpecChanged";

    /** All tasks together. With the spec and the mirrored Workflow, the object stays well under etcd's limit. */
    private static final int TASK_BYTES = 384 * 1024;

    private static final int MESSAGE_CHARS = 4000;

    private final KubeObject job;
    private final Instant now;
    private final ObjectNode fields = Json.object();
    private final Map<String, TaskStatus> tasks = new LinkedHashMap<>();
    private final List<String> activities = new ArrayList<>();

    Ledger(KubeObject job, Instant now) {
        this.job = job;
        this.now = now;
        if (job.at("/status") instanceof ObjectNode stored) {
            fields.setAll(stored);
        }
        job.status(KubebenchStatus.class).tasks().forEach(task -> tasks.put(task.name(), task));
    }

    static String digest(KubeObject job) {
        return Names.digest(job.at("/spec"));
    }

    static boolean isEdited(KubeObject job) {
        Setup setup = job.status(KubebenchStatus.class).setup();
        return setup != null && !setup.specDigest().equals(digest(job));
    }

    /** The outcome of a job that is over. One that Kubebench's own operator finished has a phase and little else. */
    static Step verdict(KubebenchStatus status) {
        String message = Objects.requireNonNullElse(status.message(), "");
        String reason = Objects.requireNonNullElse(status.reason(), String.valueOf(status.phase()));
        return KubebenchStatus.SUCCEEDED.equals(status.phase())
                ? Step.settled(reason, message)
                : Step.failed(reason, message);
    }

    void start(Experiment experiment, Setup setup) {
        String phase = experiment.engine() == Engine.ARGO ? KubebenchStatus.PENDING : KubebenchStatus.RUNNING;
        // A phase from before settle took over means that there already is a Workflow.
        set("submittedAt", fields.path("phase").asText("").isEmpty() ? null : now);
        set(
                "phase",
                phase,
                "startedAt",
                now,
                "experimentId",
                experiment.id(),
                "engine",
                experiment.engine(),
                "setup",
                setup);
        experiment.spec().tasks().forEach(task -> put(TaskStatus.of(task.name(), Verdict.Pending, null)));
    }

    /** Sets fields of the status, from alternating names and values. */
    void set(@Nullable Object... pairs) {
        fields.setAll(Json.object(pairs));
    }

    void clear(Collection<String> names) {
        fields.remove(names);
    }

    Optional<Instant> time(String field) {
        return Json.time(fields.path(field));
    }

    TaskStatus task(String name) {
        return tasks.getOrDefault(name, TaskStatus.of(name, Verdict.Pending, null));
    }

    Collection<TaskStatus> tasks() {
        return List.copyOf(tasks.values());
    }

    void put(TaskStatus task) {
        // Twice as many, since each task may have a closing step.
        tasks.put(
                task.name(), task.within(TASK_BYTES / (2 * job.at("/spec/tasks").size() + 1)));
    }

    /** A stage whose pod or Job is there has begun, even if a crash kept that from being stored. */
    TaskStatus begun(String name, Instant since) {
        return task(name).verdict() == Verdict.Pending ? TaskStatus.of(name, Verdict.Running, since) : task(name);
    }

    /** Adds to the message of this pass. */
    void goesOn(TaskStatus task, String doing) {
        put(task);
        activities.add(task.name() + ": " + doing);
    }

    void goesOn(TaskStatus task, JobState state) {
        goesOn(task, state instanceof JobState.Waiting waiting ? waiting.message() : "running");
    }

    boolean failing() {
        return fields.hasNonNull("reason");
    }

    /** Whether the failure was stored by an earlier pass, so that its evidence may now be deleted. */
    boolean failureIsStored() {
        return job.status(KubebenchStatus.class).reason() != null;
    }

    String reason() {
        return fields.path("reason").asText("");
    }

    String message() {
        return fields.path("message").asText("");
    }

    void fail(String reason, String message) {
        if (!failing()) {
            set("reason", reason, "message", StringUtils.abbreviate(message, MESSAGE_CHARS));
        }
    }

    /** Notes what ends the job early, if anything does: a task, a person, an edit or the clock. */
    void checkForEnd(Experiment experiment, View view) {
        List<TaskStatus> own = experiment.spec().tasks().stream()
                .map(task -> task(task.name()))
                .toList();
        own.stream()
                .filter(task -> task.verdict().isFailure())
                .findFirst()
                .ifPresent(task -> fail(
                        task.verdict() == Verdict.Timeout ? KubebenchStatus.TIMED_OUT : "TaskFailed",
                        "task " + task.name() + ": " + task.message()));
        if (isEdited(job)) {
            fail(SPEC_CHANGED, "the spec was changed while the job ran; run it again with settle apply --rerun");
        } else if (!own.stream().allMatch(task -> task.verdict().isOver())) {
            job.annotation(Requests.CANCEL).ifPresent(why -> fail(KubebenchStatus.CANCELLED, "cancelled: " + why));
            Task.limit(experiment.spec().timeout())
                    .filter(limit ->
                            view.hasPassed(time("startedAt").orElse(now).plus(limit)))
                    .ifPresent(limit -> fail(
                            KubebenchStatus.TIMED_OUT, "its tasks were not done after " + Durations.format(limit)));
        }
    }

    /** Ends a job that never started. */
    Step refuse(String reason, String message) {
        fail(reason, message);
        return end(KubebenchStatus.FAILED);
    }

    /** Gives the verdict. A clean-up that failed is part of it. */
    Step finish(Experiment experiment, List<Stage> stages) {
        for (Stage stage : stages) {
            TaskStatus task = task(stage.name());
            if (stage.role().closes()
                    && stage.role() != Stage.Role.COLLECT
                    && task.verdict().isFailure()) {
                String left = "the objects of task " + stage.task() + " could not be cleaned up: " + task.message();
                set("message", failing() ? StringUtils.abbreviate(message() + "\n" + left, 2 * MESSAGE_CHARS) : null);
                fail("CleanupFailed", left);
            }
        }
        if (failing()) {
            return end(
                    KubebenchStatus.ERROR.equals(fields.path("phase").asText())
                            ? KubebenchStatus.ERROR
                            : KubebenchStatus.FAILED);
        }
        boolean simulated =
                tasks.values().stream().anyMatch(task -> task.found().simulated());
        set("reason", simulated ? "Simulated" : KubebenchStatus.SUCCEEDED, "message", summary(experiment, simulated));
        return end(KubebenchStatus.SUCCEEDED);
    }

    private String summary(Experiment experiment, boolean simulated) {
        List<Task> all = experiment.spec().tasks();
        String count = all.size() == 1 ? "its task" : all.size() + " tasks";
        String engine = " (engine " + experiment.engine() + ")";
        if (simulated) {
            return "the sandbox simulated " + count + engine + "; nothing was measured";
        }
        List<String> unwatched = all.stream()
                .filter(task -> task.creates()
                        .filter(resource -> resource.settings().autoWatch() == null)
                        .isPresent())
                .map(Task::name)
                .toList();
        return count + " succeeded" + engine
                + (unwatched.isEmpty() ? "" : "; created and not watched: " + String.join(", ", unwatched));
    }

    private Step end(String phase) {
        set("phase", phase, "finishedAt", now);
        KubebenchStatus status = status();
        return verdict(status).recording(status).progress(done(), total());
    }

    /**
     * A step of a job that goes on. The status is stored only if it changed.
     *
     * @param otherwise the message if no stage goes on
     */
    Step working(String otherwise) {
        String what =
                activities.isEmpty() ? otherwise : StringUtils.abbreviate(String.join("; ", activities), MESSAGE_CHARS);
        Step step = failing()
                ? Step.working("Stopping", message().lines().findFirst().orElse(""))
                : Step.working(KubebenchStatus.RUNNING, what);
        KubebenchStatus status = status();
        boolean changed = !Json.same(Json.tree(status), Json.tree(job.status(KubebenchStatus.class)));
        return (changed ? step.recording(status) : step).progress(done(), total());
    }

    private int done() {
        return (int) tasks.values().stream()
                .limit(total())
                .filter(task -> task.verdict() == Verdict.Succeeded)
                .count();
    }

    private int total() {
        return job.at("/spec/tasks").size();
    }

    KubebenchStatus status() {
        ObjectNode whole = Json.object();
        whole.setAll(fields);
        return Json.bind(whole.set("tasks", Json.array(tasks.values())), KubebenchStatus.class);
    }
}
