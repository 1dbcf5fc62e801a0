package dev.settle.reconcile.engine;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Backoff;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The passes over one object or sync: what wakes them, what they remember, and what happens when one fails. */
abstract sealed class Driver implements Cache.Watcher permits ObjectDriver, SyncDriver {
    private static final Backoff FAULTS = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    /** Far timers are set again when this has passed, which also keeps their nanoseconds in range. */
    private static final Duration LONGEST_SLEEP = Duration.ofHours(1);

    final Engine engine;
    final Ref ref;
    Memory memory = new Memory();
    private Set<PassView.Interest> interests = Set.of();
    private int failures;

    Driver(Engine engine, Ref ref) {
        this.engine = engine;
        this.ref = ref;
    }

    /** Empty if the object is not this engine's to drive. */
    abstract Optional<Report> pass(PassView view);

    /** How long to leave between this pass and the next. */
    abstract Duration rest();

    /** Lets an object's status say that its driver cannot work. */
    void confess(Outcome outcome) {}

    @Override
    public final void changed(@Nullable Ref what) {
        wakeAfter(Duration.ZERO);
    }

    final void wakeAfter(Duration delay) {
        engine.queue.add(ref, delay.compareTo(LONGEST_SLEEP) < 0 ? delay : LONGEST_SLEEP);
    }

    /** Makes one pass, and returns whether there will be more. */
    final boolean run() {
        long start = System.nanoTime();
        PassView view = new PassView(engine.api, engine.caches, engine.settings, memory, this);
        Set<Effect<?>> endedBefore = Set.copyOf(memory.results.keySet());
        Optional<Report> report;
        try {
            report = pass(view);
            failures = 0;
            memory.answers.keySet().retainAll(view.queries);
            memory.groups.keySet().retainAll(view.sorted);
            endedBefore.stream()
                    .filter(effect -> !view.resultsSeen.contains(effect))
                    .forEach(memory.results::remove);
            view.wakeAt().ifPresent(time -> wakeAfter(Duration.between(engine.api.now(), time)));
        } catch (RuntimeException | StackOverflowError e) {
            report = Optional.of(failed(e));
        }
        boolean gone =
                report.filter(found -> found.state() == Report.State.GONE).isPresent();
        keepOnly(view.interests);
        if (gone) {
            keepOnly(Set.of());
        }
        report.ifPresent(found -> engine.observer.passed(found, Duration.ofNanos(System.nanoTime() - start)));
        return !gone;
    }

    private Report failed(Throwable error) {
        failures++;
        if (error instanceof ApiException away && away.isTransient()) {
            wakeAfter(Backoff.RECONNECT.after(failures, away));
            return Report.of(ref, Report.State.RETRYING, new Outcome.Working("Retrying", away.getMessage()));
        } else if (error instanceof UncheckedIOException broken && failures < 5) {
            wakeAfter(Backoff.RECONNECT.after(failures));
            return Report.of(
                    ref, Report.State.RETRYING, new Outcome.Working("Retrying", String.valueOf(broken.getMessage())));
        }
        wakeAfter(FAULTS.after(failures));
        Outcome outcome = error instanceof ApiException refused
                ? new Outcome.Blocked(
                        refused.isDenied() ? Report.FORBIDDEN : Report.INTERNAL_ERROR, refused.getMessage())
                : new Outcome.Blocked(Report.INTERNAL_ERROR, "settle went wrong: " + error);
        Report report = Report.of(ref, Report.State.FAULT, outcome);
        engine.observer.faulted(report, error);
        confess(outcome);
        return report;
    }

    private void keepOnly(Set<PassView.Interest> wanted) {
        interests.stream()
                .filter(old -> !wanted.contains(old))
                .forEach(old -> old.cache().unsubscribe(old.slice(), this));
        interests = wanted;
    }

    /**
     * A failure for the first of the step's changes that the server refused, unless the reconciler took charge of it.
     * Also forgets the setbacks of targets that the step no longer cares about.
     */
    final Optional<Outcome> refusalOf(Step step, PassView view) {
        if (memory.setbacks.isEmpty()) {
            return Optional.empty();
        }
        Set<Ref> targets = step.changes().stream().flatMap(Applier::targets).collect(Collectors.toSet());
        memory.setbacks.keySet().removeIf(target -> !targets.contains(target) && !view.refusalsAsked.contains(target));
        for (Ref target : step.changes().stream().flatMap(Applier::targets).toList()) {
            Optional<ApiException> refusal = memory.refusal(target);
            if (refusal.filter(ApiException::isDenied).isPresent()) {
                memory.setbacks.remove(target);
                throw refusal.get();
            } else if (refusal.isPresent() && !view.refusalsAsked.contains(target)) {
                return Optional.of(new Outcome.Failed(
                        "Refused", target + " was refused: " + refusal.get().getMessage()));
            }
        }
        return Optional.empty();
    }

    /** Whether every change was made. Another pass follows unless they are all waiting. */
    final boolean apply(List<Change> changes, PassView view, BooleanSupplier mayWrite) {
        List<Applier.Result> results = new Applier(engine, memory, view, mayWrite, () -> changed(null)).apply(changes);
        if (results.stream().anyMatch(result -> result != Applier.Result.WAITING)) {
            wakeAfter(Duration.ZERO);
        }
        return results.stream().allMatch(result -> result == Applier.Result.MADE);
    }
}
