package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Schema;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Drives one object: decide, take the Lease if there is anything to write, make the changes, store the status. */
final class ObjectDriver extends Driver {
    private static final Duration LONGEST_REST = Duration.ofMillis(50);

    private final Reconciler reconciler;
    private final Definition definition;
    private final StatusWriter statuses;
    private @Nullable KubeObject seen;
    private @Nullable KubeObject seenRoot;
    private @Nullable Checked checked;
    private Duration deciding = Duration.ZERO;
    private boolean wrote;
    /** The Lease that this object's work needs for now. */
    private volatile @Nullable Ref needs;

    private record Checked(long generation, List<Problem> problems) {}

    ObjectDriver(Engine engine, Ref ref, Engine.Registration registration) {
        super(engine, ref);
        this.reconciler = registration.reconciler();
        this.definition = reconciler.definition();
        this.statuses = new StatusWriter(engine, registration.feature(), definition, this::mayWrite);
    }

    private void need(@Nullable Ref lease) {
        engine.leaseNeeds.moved(needs, lease);
        needs = lease;
    }

    /** Costly passes that find nothing to do must not take the processor from the work that they wait for. */
    @Override
    Duration rest() {
        Duration rest = wrote ? Duration.ZERO : deciding.multipliedBy(2);
        return rest.compareTo(LONGEST_REST) < 0 ? rest : LONGEST_REST;
    }

    @Override
    Optional<Report> pass(PassView view) {
        wrote = false;
        Optional<KubeObject> found = engine.find(ref, view);
        if (found.isEmpty()) {
            need(null);
            deciding = Duration.ZERO;
            return Optional.of(Report.gone(ref));
        }
        KubeObject object = found.get();
        if (seen != null && !seen.uid().equals(object.uid())) {
            // A new object of the same name starts clean.
            seen = null;
            checked = null;
            memory = new Memory();
            wakeAfter(Duration.ZERO);
            return Optional.empty();
        }
        seen = object;
        Optional<KubeObject> root = engine.rootOf(object, view).filter(engine.scope::includes);
        seenRoot = root.orElse(null);
        return root.map(driven -> act(object, driven, decide(object, view), view));
    }

    private Step decide(KubeObject object, PassView view) {
        long start = System.nanoTime();
        List<Problem> problems = object.terminating() ? List.of() : problemsOf(object);
        Step step = problems.isEmpty()
                ? view.deciding(() -> reconciler.reconcile(object, view))
                : Step.failed(
                        "Invalid", problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
        deciding = Duration.ofNanos(System.nanoTime() - start);
        return step;
    }

    private List<Problem> problemsOf(KubeObject object) {
        if (checked == null || checked.generation() != object.generation()) {
            JsonNode spec = object.at("/spec");
            checked = new Checked(
                    object.generation(),
                    Schema.binds(spec, definition.spec())
                            ? reconciler.check(object)
                            : Schema.check(spec, definition.spec(), "spec"));
        }
        return checked.problems();
    }

    private Report act(KubeObject object, KubeObject root, Step step, PassView view) {
        Decision decision = new Decision(definition, object, step, refusalOf(step, view));
        ObjectNode status = statusOf(decision, step.status());
        boolean due = statuses.differs(object, status)
                && (decision.isUrgent() || (decision.counts() && view.hasPassed(statuses.nextSummaryAt())));
        if (!due && !decision.needsDriver()) {
            need(null);
            return decision.report();
        }
        Leases.Claim claim = claim(root);
        if (claim instanceof Leases.Claim.Theirs theirs) {
            wakeAfter(engine.leases.claimInterval());
            return decision.following(theirs.holder());
        } else if (claim.equals(new Leases.Claim.Ours(true))) {
            // The last driver's final writes may not have reached our caches: decide again on a fresh object.
            engine.caches.refresh(object);
            return again(decision);
        } else if (decision.opensWork()) {
            // Say that work has begun before doing it, so that no crash leaves it looking settled.
            statuses.store(
                    object,
                    step.durable() ? statusOf(decision, null) : status,
                    status,
                    decision.counted(),
                    List.of(),
                    view);
            return again(decision);
        }
        return carryOut(decision, status, due, view);
    }

    private Report carryOut(Decision decision, ObjectNode status, boolean due, PassView view) {
        Step step = decision.step();
        engine.announcer.tell(step.announcements(), view, this::mayWrite);
        boolean made = apply(step.changes(), view, this::mayWrite);
        wrote = made && !step.changes().isEmpty();
        List<Step.Notice> notices = made ? step.notices() : List.of();
        // State that rests on changes is stored only once they are made; a refusal of them is stored without it.
        boolean premature = step.durable() && !made;
        ObjectNode kept = premature && decision.refusal().isPresent() ? statusOf(decision, null) : status;
        if (due && (!premature || decision.refusal().isPresent()) && statuses.differs(decision.object(), kept)) {
            statuses.store(decision.object(), kept, kept, decision.counted(), notices, view);
            // Only a pass that finds its own status stored is at rest.
            return again(decision);
        } else if (!step.changes().isEmpty()) {
            statuses.note(decision.object(), notices);
        }
        return decision.report();
    }

    private ObjectNode statusOf(Decision decision, @Nullable Object state) {
        return decision.counts()
                ? statuses.compose(
                        decision.object(),
                        state,
                        decision.outcome(),
                        decision.step().progress())
                : Status.withState(decision.object(), state);
    }

    private Report again(Decision decision) {
        wrote = true;
        wakeAfter(Duration.ZERO);
        return decision.unfinished();
    }

    private Leases.Claim claim(KubeObject root) {
        engine.scope.beforeWriting(root);
        if (!engine.mayWrite()) {
            throw new ApiException(0, "this process may not write for now");
        }
        // The garbage collector takes a Lease with its owner, so a new object and a clean-up each have their own.
        String name =
                Names.unique("settle-" + root.kind().singular() + "-" + root.name(), root.uid(), root.terminating());
        Ref lease = Kind.LEASE.ref(engine.settings.homeOf(root.ref()), name);
        need(lease);
        return engine.leases.claim(lease, Optional.of(root));
    }

    private boolean mayWrite() {
        Ref lease = needs;
        return lease != null && engine.mayWrite() && engine.leases.holds(lease);
    }

    /** A one-shot's own trouble is told to whoever runs it; a controller has only the status. */
    @Override
    void confess(Outcome outcome) {
        KubeObject object = seen;
        KubeObject root = seenRoot;
        if (object == null || root == null) {
            return;
        } else if (!engine.scope.isEndless()) {
            // The run waits for the root, and the root would wait for this part for ever.
            if (!root.ref().equals(ref)) {
                engine.observer.passed(
                        Report.of(
                                root.ref(),
                                Report.State.FAULT,
                                new Outcome.Blocked(outcome.reason(), ref + ": " + outcome.message())),
                        Duration.ZERO);
            }
            return;
        }
        try {
            ObjectNode status = statuses.compose(object, null, outcome, Step.Progress.NONE);
            if (statuses.differs(object, status) && (mayWrite() || claim(root) instanceof Leases.Claim.Ours)) {
                statuses.write(object, status);
            }
        } catch (ApiException e) {
            engine.observer.skipped("the status of " + ref + ": " + e.getMessage());
        } finally {
            need(null);
        }
    }

    /** Thousands that read the same objects may be in the queue, and each write would tell them all again. */
    @Override
    public boolean isToldOnce() {
        return true;
    }
}
