package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.Lanes;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The ways in which a command makes something happen: check, show the plan, ask, write, then drive. Under
 * {@code --dry-run} each prints its plan instead, and returns a result with no reports.
 */
public final class Run {
    private static final int PLAN_LINES = 40;

    private final Session session;
    private final RunOptions options;
    private final Output output;
    private final Terminal terminal;
    private final Driving driving;
    private boolean rerun;

    /** @param output for the plan of a dry run; printing the result is up to the command */
    public Run(Session session, RunOptions options, Output output) {
        this.session = session;
        this.options = options;
        this.output = output;
        this.terminal = session.terminal();
        this.driving = new Driving(session, options);
    }

    /** Replaces objects that have run once, as {@code --rerun} does. */
    public Run rerunning(boolean replace) {
        rerun = replace;
        return this;
    }

    /** An interrupt or a timeout sets {@link Requests#CANCEL} on the unfinished runs, and waits for them to stop. */
    public Run cancellingOnStop(boolean cancel) {
        driving.cancelOnStop = cancel;
        driving.resumesWhenRepeated = false;
        return this;
    }

    /** Plain lines of progress even on a terminal, for a command that prints other things meanwhile. */
    public Run withoutBars() {
        driving.bars = false;
        return this;
    }

    /** Stores the manifests and drives settle's objects among them. */
    public Result apply(ManifestSet manifests) {
        manifests.skipped().forEach(child -> terminal.say(child.location() + ": skipped; its owner makes it"));
        try (Caches caches = new Caches(session.api(), !options.isDryRun())) {
            Submission submission = new Submission(session, manifests, rerun, caches);
            if (options.isDryRun()) {
                return shown(submission.plan());
            }
            submission.targets().stream()
                    .filter(Target::writes)
                    .forEach(target -> driving.rights().requireTo(target.wanted(), "create", "patch"));
            if (!driving.rights().knowsMissing()) {
                submission.requireAgentImage();
            }
            if (submission.disrupts() && !isAgreed(submission::plan)) {
                return declined();
            }
            List<KubeObject> replaced = submission.targets().stream()
                    .filter(target -> target.action() == Target.Action.REPLACE)
                    .flatMap(target -> target.stored().stream())
                    .toList();
            Result removal = replaced.isEmpty() ? Result.of(List.of()) : remove(replaced);
            return removal.exit() == Exit.SETTLED ? driving.drive(submission.store(), caches, false) : removal;
        }
    }

    /** Drives stored objects on, as they are. */
    public Result resume(List<KubeObject> stored) {
        return request(stored, Map.of());
    }

    /**
     * Sets annotations on stored objects, and drives them on.
     *
     * @param annotations under {@link Requests#PREFIX}; a value of {@link Json#REMOVE} removes one
     */
    public Result request(List<KubeObject> stored, Map<String, ?> annotations) {
        Crds.ensure(session.api(), Submission.definitionsFor(stored), true);
        if (options.isDryRun()) {
            List<String> work = annotations.keySet().stream()
                    .sorted()
                    .map(key -> "change the annotation " + key)
                    .toList();
            return shown(planOf(stored.stream()
                    .map(object ->
                            Plan.Entry.of(object.ref(), work.isEmpty() ? "unchanged" : "update", !work.isEmpty(), work))
                    .toList()));
        }
        if (!annotations.isEmpty()) {
            stored.forEach(object -> driving.rights().requireTo(object, "patch"));
        }
        return driving.drive(inTurn(stored, object -> annotate(session.api(), pinned(object), annotations)), false);
    }

    /** Deletes stored objects, and waits until settle's own among them are cleaned up and gone. */
    public Result delete(List<KubeObject> own, List<KubeObject> others) {
        Crds.ensure(session.api(), Submission.definitionsFor(own), true);
        View view = Snapshot.of(session.api(), session.settings());
        if (options.isDryRun()) {
            return shown(removalPlan(own, others, view));
        }
        own.forEach(object -> driving.rights().requireTo(object, "delete"));
        if (!driving.rights().knowsMissing()) {
            own.forEach(object ->
                    AgentImage.require(Features.reconcilerOf(object.kind()), terminating(object, view), view));
        }
        boolean disrupts = own.stream()
                .anyMatch(object ->
                        Features.reconcilerOf(object.kind()).definition().is(Trait.DISRUPTS));
        if (disrupts && !isAgreed(() -> removalPlan(own, others, view))) {
            return declined();
        }
        Result result = remove(own);
        // The clean-up may need them, such as a pull secret.
        if (result.exit() == Exit.SETTLED) {
            others.forEach(object -> {
                delete(object);
                terminal.say(object + " deleted");
            });
        }
        return result;
    }

    /** Runs syncs once, on a snapshot. {@code --dry-run} is up to the command. */
    public Result sync(List<Sync> syncs) {
        return driving.sync(syncs);
    }

    private Result remove(List<KubeObject> stored) {
        return driving.drive(Concurrently.map(stored, this::beginRemoval), true);
    }

    private KubeObject beginRemoval(KubeObject object) {
        KubeObject ready = object.finalizers().isEmpty() ? object : pinned(object);
        if (Target.isRetriedByApply(ready)) {
            ready = annotate(session.api(), ready, Map.of(Requests.RETRY, ready.resourceVersion()));
        }
        return delete(ready).orElse(ready);
    }

    private Optional<KubeObject> delete(KubeObject object) {
        return Retries.of(() -> session.api().deleteIfPresent(object));
    }

    /** An image that is named now replaces the one that the object remembers. */
    private KubeObject pinned(KubeObject object) {
        return session.settings()
                .agentImage()
                .filter(image -> object.annotation(Requests.AGENT_IMAGE)
                        .filter(old -> !old.equals(image))
                        .isPresent())
                .map(image -> annotate(session.api(), object, Map.of(Requests.AGENT_IMAGE, image)))
                .orElse(object);
    }

    /** Writes to each object: concurrently, unless some wait for others, when the order that is given holds. */
    static List<KubeObject> inTurn(List<KubeObject> objects, UnaryOperator<KubeObject> write) {
        return Lanes.anyWaits(objects) ? objects.stream().map(write).toList() : Concurrently.map(objects, write);
    }

    static KubeObject annotate(Api api, KubeObject object, Map<String, ?> annotations) {
        return annotations.isEmpty()
                ? object
                : Retries.of(() -> api.patch(
                        object.ref(),
                        "",
                        Json.object("metadata", Json.object("uid", object.uid(), "annotations", annotations))));
    }

    private Plan removalPlan(List<KubeObject> own, List<KubeObject> others, View view) {
        List<Plan.Entry> entries = new ArrayList<>();
        own.forEach(object -> entries.add(Plan.Entry.of(object.ref(), "delete", true, cleanUpOf(object, view))));
        others.forEach(object -> entries.add(Plan.Entry.of(object.ref(), "delete", true, List.of())));
        return planOf(entries);
    }

    /** What deleting the object would set off. */
    static List<String> cleanUpOf(KubeObject object, View view) {
        return object.finalizers().isEmpty()
                ? List.of()
                : Features.reconcilerOf(object.kind()).preview(terminating(object, view), view);
    }

    private static KubeObject terminating(KubeObject object, View view) {
        return object.withMetadata("deletionTimestamp", view.now());
    }

    private Plan planOf(List<Plan.Entry> entries) {
        return Plan.of(session.api().connection().context(), entries);
    }

    private Result shown(Plan plan) {
        session.reports().add(plan, false);
        plan.print(terminal, output);
        return Result.of(List.of());
    }

    /** With no terminal it goes ahead, as kubectl does. Someone who only follows may not be able to see the plan. */
    private boolean isAgreed(Supplier<Plan> planner) {
        Plan plan;
        try {
            plan = planner.get();
        } catch (ApiException e) {
            if (!e.isDenied()) {
                throw e;
            }
            plan = new Plan(session.api().connection().context(), true, List.of());
        }
        if (!plan.changes()) {
            return true;
        }
        plan.print(terminal::say, PLAN_LINES);
        return options.isConfirmed()
                || session.isSandbox()
                || terminal.confirm("Go ahead on " + plan.context() + "?").orElse(true);
    }

    private Result declined() {
        terminal.say("Nothing was changed.");
        return new Result(Exit.UNFINISHED, List.of());
    }
}
