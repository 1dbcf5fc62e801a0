package dev.settle.serve;

import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.engine.Observer;
import dev.settle.reconcile.engine.Report;
import dev.settle.serve.Log.Level;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** Counts every pass, and logs only what is news: a pass that ends as the last one did says nothing. */
final class Monitor implements Observer {
    private final Log log;
    private final Metrics metrics;
    private final Map<Ref, Standing> standings = new ConcurrentHashMap<>();
    private final AtomicReference<String> lastSkipped = new AtomicReference<>("");

    /** Without the message, which for work in progress changes with every pass. */
    private record Standing(String result, String reason, String driver) {}

    Monitor(Log log, Metrics metrics) {
        this.log = log;
        this.metrics = metrics;
        metrics.gauges(
                "settle_objects",
                "Objects that the leader drives, by the result of their last pass",
                series -> standings.entrySet().stream()
                        .collect(Collectors.groupingBy(
                                entry -> List.of(
                                        entry.getKey().kind().name(),
                                        entry.getValue().result()),
                                Collectors.counting()))
                        .forEach((labels, count) -> series.call(count.doubleValue(), labels.get(0), labels.get(1))),
                "kind",
                "result");
    }

    @Override
    public void passed(Report report, Duration took) {
        Standing now = standing(report);
        metrics.count(report, now.result(), took);
        Ref ref = report.ref();
        if (report.state() == Report.State.ACTIVE && ref.kind().name().equals("Sync")) {
            return; // A sync has work after every change in the cluster, which is no news.
        }
        Standing before = report.state() == Report.State.GONE ? standings.remove(ref) : standings.put(ref, now);
        // A new leader finds most objects settled long ago.
        boolean old = now.result().equals("gone")
                || (now.result().equals("settled") && report.object().isPresent());
        boolean news = before == null ? !old : !before.equals(now);
        if (news) {
            log.write(
                    level(report),
                    report.outcome().message(),
                    "kind",
                    ref.kind().name(),
                    "namespace",
                    ref.namespace().isEmpty() ? null : ref.namespace(),
                    "name",
                    ref.name(),
                    "result",
                    now.result(),
                    "reason",
                    now.reason(),
                    "drivenBy",
                    report.driver().orElse(null));
        }
    }

    @Override
    public void faulted(Report report, Throwable cause) {
        if (report.outcome().reason().equals(Report.INTERNAL_ERROR)
                && !standing(report).equals(standings.get(report.ref()))) {
            StringWriter stack = new StringWriter();
            cause.printStackTrace(new PrintWriter(stack));
            log.write(
                    Level.ERROR,
                    "a pass went wrong",
                    "kind",
                    report.ref().kind().name(),
                    "name",
                    report.ref().name(),
                    "stack",
                    stack.toString());
        }
    }

    @Override
    public void skipped(String what) {
        if (!what.equals(lastSkipped.getAndSet(what))) {
            log.write(Level.WARN, "skipped " + what);
        }
    }

    /** A standby drives nothing. */
    void forget() {
        standings.clear();
    }

    private static Standing standing(Report report) {
        String result = switch (report.state()) {
            case ACTIVE, BUSY -> "working";
            case RESTING -> report.outcome().getClass().getSimpleName().toLowerCase(Locale.ROOT);
            case GONE -> "gone";
            case RETRYING -> "retrying";
            case FAULT -> "error";
        };
        return new Standing(result, report.outcome().reason(), report.driver().orElse(""));
    }

    private static Level level(Report report) {
        if (report.state() == Report.State.FAULT) {
            return Level.ERROR;
        }
        return report.state() == Report.State.RETRYING || report.outcome() instanceof Outcome.Failed
                ? Level.WARN
                : Level.INFO;
    }
}
