package dev.settle.reconcile.engine;

import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The last report of each of a set of objects, and a way to wait until all are final. */
final class Tally {
    private final Map<Ref, Report> reports = new LinkedHashMap<>();
    private final Set<Ref> open = new HashSet<>();
    private final Predicate<Report> isFinal;
    private long expectedAt;
    private boolean interrupted;

    Tally(Predicate<Report> isFinal) {
        this.isFinal = isFinal;
    }

    synchronized void expect(Collection<Ref> refs) {
        for (Ref ref : refs) {
            reports.put(ref, Report.of(ref, Report.State.ACTIVE, new Outcome.Working("Pending", "not looked at yet")));
            open.add(ref);
        }
        expectedAt = System.nanoTime();
    }

    /**
     * Whether the report counts: it is of an expected object, from a pass that began after it was expected. A fault stands. A run that
     * has ended keeps its result even if it is cleared away while others go on.
     */
    synchronized boolean add(Report report, Duration took) {
        Report last = reports.get(report.ref());
        if (last == null
                || last.state() == Report.State.FAULT
                || System.nanoTime() - took.toNanos() < expectedAt
                || (report.state() == Report.State.GONE && hasEnded(last))) {
            return false;
        }
        reports.put(report.ref(), report);
        if (!isFinal.test(report)) {
            open.add(report.ref());
        } else if (open.remove(report.ref()) && open.isEmpty()) {
            notifyAll();
        }
        return true;
    }

    private static boolean hasEnded(Report report) {
        return report.state() == Report.State.RESTING
                && report.object()
                        .filter(object -> !object.terminating() && (object.is("Complete") || object.is("Failed")))
                        .isPresent();
    }

    synchronized void interrupt() {
        interrupted = true;
        notifyAll();
    }

    /** The reports as they stood at the moment that the wait ended. */
    synchronized Ending await(Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        try {
            while (!open.isEmpty() && !interrupted && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        Ending.Cause cause = open.isEmpty()
                ? Ending.Cause.FINISHED
                : interrupted ? Ending.Cause.INTERRUPTED : Ending.Cause.TIMED_OUT;
        return new Ending(cause, List.copyOf(reports.values()), List.of());
    }
}
