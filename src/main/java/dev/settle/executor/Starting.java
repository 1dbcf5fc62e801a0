package dev.settle.executor;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Request;
import dev.settle.executor.model.RunSpec;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.pod.Launch;
import dev.settle.executor.pod.TestJob;
import dev.settle.executor.verdict.Verdict;
import dev.settle.job.Lanes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that has no Job yet. What it will do is stored first, so that it is announced and judged as it was started. */
final class Starting {
    /** Files are applied in any order, so what a run refers to may come a moment after it. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final KubeObject run;
    private final View view;
    private final RunSpec spec;
    private final RunStatus stored;
    private final History history;
    private final boolean announced;

    Starting(KubeObject run, View view) {
        this.run = run;
        this.view = view;
        this.spec = run.spec(RunSpec.class);
        this.stored = run.status(RunStatus.class);
        this.history = new History(run, view);
        this.announced = stored.latestExecution() != null;
    }

    Step step() {
        Optional<Verdict> cancelled = Finishing.cancellation(run);
        if (announced && cancelled.isPresent()) {
            return end(stored, cancelled.get());
        }
        // Before its Test is read, so that the other runs' writes to that do not wake a run that waits.
        Optional<Ref> ahead =
                stored.terms() != null && stored.generation() == run.generation() ? ahead() : Optional.empty();
        if (ahead.isPresent()) {
            return Step.working("Queued", "waiting for " + ahead.get() + " to end");
        }
        Recipe recipe;
        try {
            recipe = Runs.recipe(run, new ViewCatalog(view, run.namespace()));
        } catch (CannotRun e) {
            Request request = spec.executionRequest();
            Execution known = Execution.of(identity(0), spec.test().name())
                    .with(Json.object("labels", request == null ? null : request.executionLabels()));
            return cannotRun(status(known, request != null && request.disableWebhooks(), null), e);
        }
        Identity identity = identity(recipe.request().number());
        Execution execution = recipe.execution(identity).bounded();
        try {
            Launch launch = TestJob.of(recipe, identity, agentImage(recipe));
            return launch(status(execution, recipe.request().disableWebhooks(), launch.terms()), launch);
        } catch (CannotRun e) {
            return cannotRun(status(execution, recipe.request().disableWebhooks(), null), e);
        }
    }

    List<String> preview() {
        try {
            Recipe recipe = Runs.recipe(run, new ViewCatalog(view, run.namespace()));
            Launch launch = TestJob.of(recipe, Identity.sample(run.namespace()), TestJob.NO_AGENT);
            return List.of("run test/" + recipe.testName() + " on executor/" + recipe.executorName()
                    + ", as a Job with the image " + launch.job().text("/spec/template/spec/containers/0/image"));
        } catch (CannotRun e) {
            return List.of("fail, as the cluster is now: " + e.getMessage());
        }
    }

    private Step launch(RunStatus status, Launch launch) {
        if (!Objects.equals(stored.terms(), status.terms()) || stored.generation() != status.generation()) {
            return Step.working(
                            "Starting", "starting on executor/" + launch.terms().executor())
                    .recording(status);
        }
        List<KubeObject> objects = Stream.concat(
                        launch.inputs().stream().filter(this::isMissing), Stream.of(launch.job()))
                .toList();
        Change create = Change.inOrder(objects.stream()
                .map(object -> Change.create(object.ownedBy(run)))
                .toArray(Change[]::new));
        for (KubeObject object : objects) {
            Optional<String> refusal = view.refusal(object.ref());
            if (refusal.filter(why -> why.contains("exceeded quota")).isPresent()) {
                return Step.working("QuotaExceeded", refusal.get()).doing(create);
            } else if (refusal.isPresent()) {
                return end(
                        status,
                        Verdict.failed("Refused", "its " + object.kind().name() + " was refused: " + refusal.get()));
            }
        }
        return Step.working("Starting", "starting on executor/" + launch.terms().executor())
                .doing(create)
                .doing(history.pruning())
                .recording(status);
    }

    private Optional<Ref> ahead() {
        return Lanes.ahead(
                run,
                view,
                other -> Runs.isOver(other) || other.is("Failed"),
                other -> TestExecutionReconciler.jobOf(other, view).isPresent());
    }

    /** Read directly, because a watch would take the right to list every Secret, and download every test's content. */
    private boolean isMissing(KubeObject input) {
        return view.ask(new Query.Fetch(input.ref(), Duration.ZERO))
                .filter(found -> found.isOwnedBy(run))
                .isEmpty();
    }

    private Step cannotRun(RunStatus status, CannotRun why) {
        boolean mayYetCome = why.reason().endsWith("NotFound")
                && !view.hasPassed(run.created().plus(PATIENCE));
        return !announced || mayYetCome
                ? Step.working("Starting", why.getMessage()).recording(status)
                : end(status, Verdict.failed(why.reason(), why.getMessage()));
    }

    private Step end(RunStatus status, Verdict verdict) {
        return new Finishing(run, view).with(status, verdict, Optional.empty());
    }

    private String agentImage(Recipe recipe) {
        if (!recipe.content().remote()) {
            return TestJob.NO_AGENT;
        }
        return view.agentImage(run)
                .orElseThrow(() -> new CannotRun(
                        "NoAgentImage",
                        "content at a URL or in git is fetched by settle's own image; name it with --agent-image, "
                                + "the annotation " + Requests.AGENT_IMAGE + " or settle controller install --image"));
    }

    private Identity identity(int requestedNumber) {
        int number = announced ? stored.execution().number() : history.nextNumber();
        return new Identity(
                Identity.idOf(run),
                run.namespace(),
                run.name(),
                requestedNumber > 0 ? requestedNumber : number,
                run.created());
    }

    private RunStatus status(Execution execution, boolean muted, RunStatus.@Nullable Terms terms) {
        Standing previous =
                announced ? stored.previousStatus() : history.previous().orElse(null);
        return new RunStatus(execution.json(), previous, muted, run.generation(), null, terms);
    }
}
