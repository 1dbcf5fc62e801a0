package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.job.JobState;
import dev.settle.job.Jobs;
import dev.settle.job.Pods;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Rendering;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stage.Role;
import dev.settle.kubebench.plan.StageJobs;
import dev.settle.kubebench.plan.Stages;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One pass over a job whose stages are plain Kubernetes Jobs. */
final class JobsRun {
    /** A resource task that failed for one of these never ran, so there is nothing to clean up. */
    private static final Set<String> NEVER_RAN = Set.of(
            Notices.NOT_CREATED,
            "FailedCreate",
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "Unschedulable",
            "CannotStart",
            "CreateContainerConfigError");

    private final Experiment experiment;
    private final Ledger ledger;
    private final View view;
    private final Harvest harvest;
    private final List<Stage> stages;
    private final Map<String, KubeObject> jobs = new HashMap<>();
    private final List<Change> changes = new ArrayList<>();
    private final Notices notices = new Notices("Job");

    JobsRun(Experiment experiment, Ledger ledger, View view) {
        this.experiment = experiment;
        this.ledger = ledger;
        this.view = view;
        this.harvest = new Harvest(experiment, view);
        this.stages = Stages.of(experiment);
        view.ownedBy(Jobs.in(experiment.job().namespace()), experiment.job()).forEach(job -> jobs.put(job.name(), job));
    }

    Step step() {
        List<Stage> tasks =
                stages.stream().filter(stage -> !stage.role().closes()).toList();
        tasks.forEach(this::observe);
        ledger.checkForEnd(experiment, view);
        if (!ledger.failing()) {
            open(tasks).filter(this::isReady).forEach(this::start);
            // One of them may have been too large to start.
            ledger.checkForEnd(experiment, view);
        }
        if (ledger.failing()) {
            open(tasks)
                    .forEach(stage ->
                            ledger.put(harvest.interrupted(stage, ledger.task(stage.name()), podOf(stage), ledger)));
            if (!ledger.failureIsStored()) {
                return working();
            }
        }
        return open(tasks).findAny().isPresent() ? working() : close();
    }

    private Step close() {
        List<Stage> closing = stages.stream().filter(this::isDue).toList();
        closing.forEach(this::observe);
        open(closing).filter(this::isReady).forEach(this::start);
        // Whatever has a stored verdict and could still run, or start later, is stopped.
        Set<String> wanted = new HashSet<>();
        stages.stream()
                .filter(stage -> !isStored(stage))
                .forEach(stage ->
                        wanted.add(StageJobs.ref(experiment, stage.name()).name()));
        List<KubeObject> live = jobs.values().stream()
                .filter(job -> !job.terminating() && !JobState.hasStopped(job, view))
                .toList();
        live.stream().filter(job -> !wanted.contains(job.name())).forEach(job -> changes.add(Change.delete(job)));
        boolean waits = open(closing).findAny().isPresent() || !live.isEmpty();
        return waits ? working() : notices.synced().on(ledger.finish(experiment, stages));
    }

    private boolean isStored(Stage stage) {
        return experiment.job().status(KubebenchStatus.class).tasks().stream()
                .anyMatch(task ->
                        task.name().equals(stage.name()) && task.verdict().isOver());
    }

    private Step working() {
        return notices.on(ledger.working("waiting for its Jobs").doing(changes));
    }

    private Stream<Stage> open(List<Stage> among) {
        return among.stream()
                .filter(stage -> !ledger.task(stage.name()).verdict().isOver());
    }

    private boolean isReady(Stage stage) {
        return ledger.task(stage.name()).verdict() == Verdict.Pending
                && stage.dependencies().stream()
                        .allMatch(name -> ledger.task(name).verdict() == Verdict.Succeeded);
    }

    private boolean isDue(Stage stage) {
        if (stage.role() == Role.COLLECT) {
            return ledger.tasks().stream().anyMatch(JobsRun::ran);
        }
        return (stage.role() == Role.DELETE || (stage.role() == Role.STOP && ledger.failing()))
                && ran(ledger.task(stage.task()));
    }

    private static boolean ran(TaskStatus task) {
        return task.startedAt() != null && !NEVER_RAN.contains(String.valueOf(task.reason()));
    }

    private Optional<KubeObject> jobOf(Stage stage) {
        return Optional.ofNullable(
                jobs.get(StageJobs.ref(experiment, stage.name()).name()));
    }

    private Optional<KubeObject> podOf(Stage stage) {
        return jobOf(stage).flatMap(job -> JobState.pod(job, view));
    }

    private void start(Stage stage) {
        KubeObject job;
        try {
            job = StageJobs.of(experiment, stage, Outputs.global(stages, ledger));
            Document.refuseAll(
                    Rendering.tooLarge(job).stream().map(Problem::toString).toList());
        } catch (BadInputException e) {
            // The checks could not know how long the outputs of earlier tasks would be.
            fail(stage, "TooLarge", "cannot be filled in with the outputs of earlier tasks: " + e.getMessage());
            return;
        }
        changes.add(Children.creating(job, experiment, List.of(stage), view));
        if (ledger.time("submittedAt").isEmpty()) {
            ledger.set("submittedAt", view.now());
            notices.created();
        }
        ledger.goesOn(ledger.begun(stage.name(), view.now()), "starting");
    }

    private void observe(Stage stage) {
        TaskStatus known = ledger.task(stage.name());
        if (known.verdict().isOver()) {
            return;
        }
        Optional<KubeObject> job = jobOf(stage).filter(found -> !found.terminating());
        if (job.isEmpty()) {
            withoutJob(stage, known);
            return;
        }
        TaskStatus task = ledger.begun(stage.name(), job.get().created());
        JobState state = JobState.ofUsersProgram(job.get(), view);
        if (state instanceof JobState.Succeeded) {
            ledger.put(succeeded(stage, task, job.get()));
        } else if (state instanceof JobState.Failed failure) {
            ledger.put(harvest.failed(stage, task, podOf(stage), failure));
        } else {
            ledger.goesOn(task, state);
        }
    }

    private void withoutJob(Stage stage, TaskStatus task) {
        Ref ref = StageJobs.ref(experiment, stage.name());
        if (task.verdict() == Verdict.Pending) {
            view.refusal(ref).ifPresent(why -> fail(stage, Notices.NOT_CREATED, notices.notCreated(why)));
        } else if (Children.fresh(ref, view).filter(job -> !job.terminating()).isEmpty()) {
            fail(stage, "JobDeleted", "its " + ref + " was deleted");
        }
    }

    private void fail(Stage stage, String reason, String message) {
        ledger.put(harvest.failed(
                stage, ledger.task(stage.name()), Optional.empty(), JobState.Failed.of(reason, message)));
    }

    private TaskStatus succeeded(Stage stage, TaskStatus task, KubeObject job) {
        Optional<KubeObject> pod = podOf(stage)
                .filter(Harvest::hasEnded)
                .or(() ->
                        harvest
                                .latestPods(
                                        job,
                                        Map.of(Kubebench.EXPERIMENT, experiment.id(), Kubebench.STAGE, stage.label()))
                                .stream()
                                .findFirst());
        String message = pod.flatMap(found -> Pods.end(found, Kubebench.MAIN))
                .map(end -> end.path("message").asText())
                .orElse("");
        UnaryOperator<String> fill = text -> StageJobs.fill(experiment, stage, text, Outputs.global(stages, ledger));
        return Outputs.read(stage, harvest.succeeded(stage, task, pod), message, fill, ledger, view.now());
    }
}
