package dev.settle.shim;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.shim.Placement.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Brings each node that a Shim selects to its archive and options, and takes the shim off all others. */
public record ShimReconciler(ShimApi api) implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(
                        api.kind(),
                        ShimSpec.class,
                        ShimStatus.class,
                        Trait.DISRUPTS,
                        Trait.RETRIED_BY_APPLY,
                        Trait.ANNOUNCED)
                .withColumn("RuntimeClass", "string", ".spec.runtimeClass.name")
                .withColumn("Provisioned", "integer", ".status.nodesReady")
                .withColumn("Nodes", "integer", ".status.nodes");
    }

    @Override
    public List<Problem> check(KubeObject object) {
        return ShimChecks.of(object);
    }

    @Override
    public boolean needsAgent(KubeObject object, View view) {
        Shim shim = Shim.of(object);
        Survey survey = new Survey(shim, view);
        return !shim.isOrphaning()
                && !(survey.line().isEmpty() && survey.that(Standing.BUSY).isEmpty());
    }

    @Override
    public Step reconcile(KubeObject object, View view) {
        Shim shim = Shim.of(object);
        if (object.terminating() && !object.finalizers().contains(Shim.FINALIZER)) {
            return Step.working("Deleting", "waiting for other finalizers");
        }
        Survey survey = new Survey(shim, view);
        Step step = object.terminating() ? uninstall(shim, survey, view) : install(shim, survey, view);
        ShimStatus status = survey.status(view.now());
        return Objects.equals(status.halt(), object.status(ShimStatus.class).halt())
                ? step.reporting(status)
                : step.recording(status);
    }

    private static Step install(Shim shim, Survey survey, View view) {
        RuntimeClasses runtimeClasses = new RuntimeClasses(shim, view);
        PodsInUse pods = PodsInUse.of(shim, survey, view);
        Rollout rollout = new Rollout(shim, view, survey, pods);
        Optional<Outcome> stop = Rivalry.of(shim, survey, view)
                .or(runtimeClasses::clash)
                .<Outcome>map(why -> new Outcome.Failed("Conflict", why))
                .or(() -> handlerInUse(survey, pods));
        if (!shim.object().finalizers().contains(Shim.FINALIZER)) {
            // Before any node is touched, so that a deletion always finds them.
            return stop.map(Step::of)
                    .orElseGet(() -> Step.of(Verdicts.working(shim, survey, rollout))
                            .doing(Change.addFinalizer(shim.object(), Shim.FINALIZER)));
        }
        rollout.conclude();
        Optional<Outcome> unfinished =
                advance(shim, survey, rollout, stop.isPresent() ? List.of() : survey.line(), view);
        Outcome outcome = unfinished
                .filter(Outcome.Working.class::isInstance)
                .or(() -> stop)
                .or(() -> unfinished)
                .orElseGet(() -> Verdicts.installed(shim, survey, runtimeClasses));
        return Step.of(outcome)
                .doing(stop.isPresent() ? List.of() : runtimeClasses.changes())
                .doing(rollout.changes)
                .progress(survey.upToDate(), survey.all().size());
    }

    /** Pods could not restart their containers once the handler that they were made with is gone. */
    private static Optional<Outcome> handlerInUse(Survey survey, PodsInUse pods) {
        List<String> users =
                pods.onAny(survey.losingRuntime().stream().filter(placement -> placement.is(Standing.TO_INSTALL)));
        return users.isEmpty() ? Optional.empty() : Optional.of(Verdicts.inUse(users, "change of handler"));
    }

    private static Step uninstall(Shim shim, Survey survey, View view) {
        Change release = Change.removeFinalizer(shim.object(), Shim.FINALIZER);
        if (Rivalry.namesake(shim, view).isPresent()) {
            // The labels are the other Shim's.
            return Step.working("Uninstalling", "leaving the nodes to the other Shim of this name")
                    .doing(release);
        }
        PodsInUse pods = PodsInUse.of(shim, survey, view);
        Rollout rollout = new Rollout(shim, view, survey, pods);
        rollout.conclude();
        List<Placement> line = shim.isOrphaning() ? List.of() : survey.line();

        List<String> users = pods.onAny(line.stream());
        Optional<Outcome> unfinished = advance(shim, survey, rollout, users.isEmpty() ? line : List.of(), view)
                .filter(outcome -> !shim.isOrphaning() || outcome instanceof Outcome.Working)
                .or(() -> users.isEmpty() ? Optional.empty() : Optional.of(Verdicts.inUse(users, "uninstall")));
        int total = Math.max(survey.selected().size(), survey.all().size());
        if (unfinished.isPresent() || !rollout.changes.isEmpty()) {
            return Step.of(unfinished.orElseGet(() -> Verdicts.working(shim, survey, rollout)))
                    .doing(rollout.changes)
                    .progress(total - survey.all().size(), total);
        }
        // The end is stored, and told to subscribers, while there is still an object to store it on.
        Step done = Step.settled(
                        "Uninstalled", shim.isOrphaning() ? "the nodes keep the shim" : "the shim is off every node")
                .progress(total, total);
        List<Change> last = new ArrayList<>(new RuntimeClasses(shim, view).letGo());
        boolean told = shim.object()
                .condition("Ready")
                .filter(ready -> ready.reason().equals("Uninstalled"))
                .isPresent();
        return done.doing(last.isEmpty() && told ? List.of(release) : last);
    }

    /** Starts what can be started. Empty when nothing is running, failed or held up. */
    private static Optional<Outcome> advance(
            Shim shim, Survey survey, Rollout rollout, List<Placement> line, View view) {
        if (line.isEmpty() || view.agentImage(shim.object()).isPresent()) {
            rollout.start(line);
        } else {
            rollout.obstacles.add(
                    "no agent image is named; pass --agent-image, or run: settle controller install --image IMAGE");
        }
        rollout.finish();
        return Verdicts.unfinished(shim, survey, rollout, line.size());
    }

    @Override
    public List<String> preview(KubeObject object, View view) {
        return new ShimPreview(Shim.of(object), view)
                .lines(reconcile(object, view).outcome());
    }
}
