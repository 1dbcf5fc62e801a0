package dev.settle.reconcile.engine;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Sync;
import java.time.Duration;
import java.util.Optional;

/** Drives a sync: no object, no Lease and no status. */
final class SyncDriver extends Driver {
    private static final Kind SYNC = new Kind("", "", "Sync", "syncs", false);

    private final Sync sync;

    SyncDriver(Engine engine, Sync sync) {
        super(engine, refOf(sync));
        this.sync = sync;
    }

    static Ref refOf(Sync sync) {
        return SYNC.ref("", sync.name());
    }

    @Override
    Optional<Report> pass(PassView view) {
        Step step = sync.reconcile(view);
        Optional<Outcome> refusal = refusalOf(step, view);
        engine.announcer.tell(step.announcements(), view, engine::mayWrite);
        apply(step.changes(), view, engine::mayWrite);
        Outcome outcome = refusal.orElse(step.outcome());
        boolean resting = refusal.isPresent() || (step.changes().isEmpty() && !(outcome instanceof Outcome.Working));
        Report.State state = resting ? Report.State.RESTING : Report.State.ACTIVE;
        return Optional.of(new Report(ref, state, outcome, step.progress(), Optional.empty(), Optional.empty()));
    }

    @Override
    public void saw(KubeObject version, boolean gone) {
        if (gone) {
            sync.departed(version);
        }
    }

    /** A sync reads a whole cluster, which never stands still. */
    @Override
    Duration rest() {
        return engine.scope.isEndless() ? Duration.ofSeconds(1) : Duration.ZERO;
    }
}
