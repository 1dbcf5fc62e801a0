package dev.settle.kubebench;

import dev.settle.cluster.Durations;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.job.JobState;
import dev.settle.job.Jobs;
import dev.settle.job.PodTrouble;
import dev.settle.job.Pods;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stages;
import dev.settle.kubebench.plan.Workflows;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One pass over a job whose stages Argo runs. Argo gives the order; verdicts and results are read from the pods. */
final class ArgoRun {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Source WORKFLOWS = Source.of(Kubebench.WORKFLOW)
            .labelled(Selector.parse(Kubebench.EXPERIMENT))
            .keeping(Fields.of("spec.shutdown", "status"));

    private final Experiment experiment;
    private final Ledger ledger;
    private final View view;
    private final Harvest harvest;
    private final List<Stage> stages;
    private final Notices notices = new Notices("Workflow");

    ArgoRun(Experiment experiment, Ledger ledger, View view) {
        this.experiment = experiment;
        this.ledger = ledger;
        this.view = view;
        this.harvest = new Harvest(experiment, view);
        this.stages = Stages.of(experiment);
    }

    static Source workflows(String namespace) {
        return WORKFLOWS.in(namespace);
    }

    Step step() {
        Ref ref = Workflows.ref(experiment);
        Optional<KubeObject> found = view.get(workflows(ref.namespace()), ref.name())
                .filter(workflow -> workflow.isOwnedBy(experiment.job()))
                .or(() -> Children.fresh(ref, view));
        Optional<KubeObject> own = found.filter(workflow -> workflow.isOwnedBy(experiment.job()))
                .filter(workflow -> !workflow.terminating() || WorkflowStatus.isOver(workflow));
        if (own.isPresent()) {
            return follow(own.get());
        } else if (ledger.time("submittedAt").isPresent()) {
            ledger.fail("WorkflowDeleted", "its " + ref + " was deleted before it was seen to end");
            return finish();
        }
        ledger.checkForEnd(experiment, view);
        if (found.isPresent() && isLeftOver(found.get())) {
            return ledger.failing()
                    ? finish()
                    : ledger.working("waiting for an earlier job's " + ref + " to be deleted");
        }
        found.ifPresent(foreign -> ledger.fail(Notices.EXISTS, notices.exists()));
        view.refusal(ref).ifPresent(why -> ledger.fail(Notices.NOT_CREATED, notices.notCreated(why)));
        return ledger.failing() ? finish() : submit();
    }

    /** After a job is deleted and made again, the garbage collector needs a moment to remove the old Workflow. */
    private boolean isLeftOver(KubeObject workflow) {
        boolean ofNamesake = workflow.owner()
                .filter(owner -> owner.kind().equals(Kubebench.KIND.name())
                        && owner.name().equals(experiment.job().name()))
                .isPresent();
        return ofNamesake
                && !view.hasPassed(ledger.time("startedAt").orElseThrow().plus(PATIENCE));
    }

    private Step submit() {
        Change creation = Children.creating(Workflows.of(experiment), experiment, stages, view);
        ledger.set("submittedAt", view.now());
        notices.created();
        return notices.on(ledger.working("creating the Workflow").doing(creation));
    }

    private Step follow(KubeObject workflow) {
        ledger.set("submittedAt", ledger.time("submittedAt").orElse(workflow.created()));
        String phase = workflow.text("/status/phase");
        boolean over = KubebenchStatus.isFinal(phase);
        if (!over && !phase.isEmpty() && !phase.equals(experiment.job().text("/status/phase"))) {
            notices.synced();
        }
        WorkflowStatus.mirror(workflow, ledger);
        Map<String, KubeObject> pods = pods(workflow);
        stages.forEach(stage -> observe(stage, Optional.ofNullable(pods.get(stage.label())), workflow));
        ledger.checkForEnd(experiment, view);
        if (over && !phase.equals(KubebenchStatus.SUCCEEDED)) {
            // A clean-up that failed is told in its own words at the end.
            if (ledger.status().cleanedUp()) {
                ledger.fail(
                        "Workflow" + phase, "its Workflow ended as " + phase + ": " + workflow.text("/status/message"));
            }
            ledger.set("phase", phase);
        }
        if (phase.isEmpty() && view.hasPassed(workflow.created().plus(PATIENCE))) {
            ledger.fail(
                    "ArgoNotRunning",
                    "Argo has not touched " + workflow + " in " + Durations.format(PATIENCE)
                            + "; check that its controller runs and serves this namespace, or use --engine jobs");
        }
        if (ledger.failing()) {
            interrupt(pods);
        }
        if (over) {
            notices.synced();
            return finish();
        }
        return notices.on(
                ledger.working("waiting for Argo").doing(ledger.failureIsStored() ? stop(workflow) : List.of()));
    }

    /** Stop, unlike Terminate, still runs the clean-up. One that Argo never saw must not start when Argo comes back. */
    private static List<Change> stop(KubeObject workflow) {
        if (workflow.text("/status/phase").isEmpty()) {
            return List.of(new Change.Delete(workflow, true));
        }
        return workflow.text("/spec/shutdown").isEmpty()
                ? List.of(Change.patch(workflow, Json.object("spec", Json.object("shutdown", "Stop")))
                        .regardless())
                : List.of();
    }

    /** A list costs the server a look at every pod of the namespace, so it is made only if the watch may be behind. */
    private Map<String, KubeObject> pods(KubeObject workflow) {
        Map<String, KubeObject> watched = byStage(view.ownedBy(Jobs.podsIn(workflow.namespace()), workflow));
        boolean succeeded = workflow.text("/status/phase").equals(KubebenchStatus.SUCCEEDED);
        boolean behind = WorkflowStatus.isOver(workflow)
                && stages.stream()
                        .filter(stage -> !(succeeded && stage.role() == Stage.Role.STOP))
                        .filter(stage -> !ledger.task(stage.name()).verdict().isOver())
                        .anyMatch(stage -> Optional.ofNullable(watched.get(stage.label()))
                                .filter(Pods::isOver)
                                .isEmpty());
        return behind ? byStage(harvest.latestPods(workflow, Map.of(Kubebench.EXPERIMENT, experiment.id()))) : watched;
    }

    private static Map<String, KubeObject> byStage(List<KubeObject> pods) {
        Map<String, KubeObject> byStage = new HashMap<>();
        pods.stream()
                .sorted(Comparator.comparing(KubeObject::created))
                .forEach(pod -> pod.label(Kubebench.STAGE).ifPresent(stage -> byStage.put(stage, pod)));
        return byStage;
    }

    private void observe(Stage stage, Optional<KubeObject> pod, KubeObject workflow) {
        TaskStatus known = ledger.task(stage.name());
        Optional<JobState> state = pod.map(this::stateOf)
                .filter(found -> found instanceof JobState.Succeeded || found instanceof JobState.Failed)
                .or(() -> WorkflowStatus.endOf(stage, workflow)
                        .filter(end -> pod.isEmpty() || end instanceof JobState.Failed));
        if (known.verdict().isOver() || (pod.isEmpty() && state.isEmpty())) {
            return;
        }
        TaskStatus task = ledger.begun(stage.name(), view.now());
        if (state.isEmpty()) {
            ledger.goesOn(task, stateOf(pod.orElseThrow()));
        } else if (state.get() instanceof JobState.Failed failure) {
            ledger.put(harvest.failed(stage, task, pod, failure));
        } else {
            ledger.put(harvest.succeeded(stage, task, pod));
        }
    }

    /** The whole pod counts: Argo's sidecar fails it if an output is missing. */
    private JobState stateOf(KubeObject pod) {
        return pod.text("/status/phase").equals("Succeeded")
                ? new JobState.Succeeded()
                : PodTrouble.of(pod, view).orElseGet(JobState.Running::new);
    }

    private void interrupt(Map<String, KubeObject> pods) {
        stages.stream()
                .filter(stage -> !stage.role().closes()
                        && !ledger.task(stage.name()).verdict().isOver())
                .forEach(stage -> ledger.put(harvest.interrupted(
                        stage, ledger.task(stage.name()), Optional.ofNullable(pods.get(stage.label())), ledger)));
    }

    private Step finish() {
        if (ledger.failing()) {
            interrupt(Map.of());
        }
        return notices.on(ledger.finish(experiment, stages));
    }
}
