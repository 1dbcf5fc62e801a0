package dev.settle.kubebench;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.job.JobState;
import dev.settle.job.Jobs;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.plan.Experiment;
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
import java.util.OptionalInt;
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
    private final List<String> doing = new ArrayList<>();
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
        if (ledger.failing()) {
            open(tasks)
                    .forEach(stage ->
                            ledger.put(harvest.interrupted(stage, ledger.task(stage.name()), podOf(stage), ledger)));
            if (!ledger.failureIsStored()) {
                return working();
            }
        } else {
            open(tasks).filter(this::isReady).forEach(this::start);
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
                .filter(job -> !job.terminating() && isLive(job))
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

    private boolean isLive(KubeObject job) {
        return !job.is("Complete")
                && !job.is("Failed")
                && JobState.pod(job, view)
                        .filter(pod -> Harvest.hasEnded(pod) && !hasSidecarLeft(pod))
                        .isEmpty();
    }

    /** An injected one would hold the resources of its pod for ever. */
    private static boolean hasSidecarLeft(KubeObject pod) {
        return Json.items(pod.at("/status/containerStatuses")).stream()
                .anyMatch(container -> container.path("state").has("running"));
    }

    private Step working() {
        return notices.on(ledger.working(doing).doing(changes));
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
        KubeObject job = StageJobs.of(experiment, stage, Outputs.global(stages, ledger));
        List<Change> creations = new ArrayList<>();
        Stages.secret(experiment, stage)
                .filter(secret -> Lookup.fresh(secret.ref(), view).isEmpty())
                .ifPresent(secret -> creations.add(Change.create(secret)));
        creations.add(Change.create(job));
        changes.add(creations.size() == 1 ? creations.get(0) : new Change.InOrder(creations));
        if (ledger.time("submittedAt").isEmpty()) {
            ledger.set("submittedAt", view.now());
            notices.created();
        }
        ledger.put(TaskStatus.of(stage.name(), Verdict.Running, view.now()));
        doing.add(stage.name() + ": starting");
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
        TaskStatus task = known.verdict() == Verdict.Pending
                ? TaskStatus.of(stage.name(), Verdict.Running, job.get().created())
                : known;
        JobState state = JobState.of(job.get(), view);
        if (state instanceof JobState.Succeeded) {
            ledger.put(succeeded(stage, task, job.get()));
        } else if (state instanceof JobState.Failed failure) {
            ledger.put(harvest.failed(stage, task, podOf(stage), failure));
        } else {
            ledger.put(task);
            doing.add(
                    stage.name() + ": " + (state instanceof JobState.Waiting waiting ? waiting.message() : "running"));
        }
    }

    private void withoutJob(Stage stage, TaskStatus task) {
        Ref ref = StageJobs.ref(experiment, stage.name());
        if (task.verdict() == Verdict.Pending) {
            view.refusal(ref)
                    .ifPresent(why -> ledger.put(harvest.failed(
                            stage,
                            task,
                            Optional.empty(),
                            new JobState.Failed(
                                    Notices.NOT_CREATED, notices.notCreated(why), "", OptionalInt.empty(), ""))));
        } else if (Lookup.fresh(ref, view).filter(job -> !job.terminating()).isEmpty()) {
            JobState.Failed deleted =
                    new JobState.Failed("JobDeleted", "its " + ref + " was deleted", "", OptionalInt.empty(), "");
            ledger.put(harvest.failed(stage, task, Optional.empty(), deleted));
        }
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
        String message = pod.flatMap(Harvest::main)
                .map(main -> main.at("/state/terminated/message").asText())
                .orElse("");
        UnaryOperator<String> fill = text -> StageJobs.fill(experiment, stage, text, Outputs.global(stages, ledger));
        return Outputs.read(stage, harvest.succeeded(stage, task, pod), message, fill, view.now());
    }
}
