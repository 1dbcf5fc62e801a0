package dev.settle.cli.print;

import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.engine.Observer;
import dev.settle.reconcile.engine.Report;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;

/** Shows a run on stderr: bars that are redrawn on a terminal, and plain lines anywhere else. */
public final class Progress implements Observer, AutoCloseable {
    private static final int BAR = 16;
    private static final int MOST_BARS = 12;

    private final Terminal terminal;
    private final boolean live;
    private final Map<Ref, Report> active = new LinkedHashMap<>();
    private final Map<Ref, Report> shown = new HashMap<>();
    private final Set<String> said = new HashSet<>();
    private final Timer timer = new Timer("progress", true);
    private int drawn;

    /** @param bars false if the command prints other things meanwhile */
    public Progress(Terminal terminal, boolean bars) {
        this.terminal = terminal;
        this.live = bars
                && terminal.columns() > 0
                && !terminal.environment().getOrDefault("TERM", "").equals("dumb");
        long period = live ? 100 : 1000;
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        refresh();
                    }
                },
                period,
                period);
    }

    @Override
    public synchronized void passed(Report report, Duration took) {
        report.driver().ifPresent(driver -> sayOnce(report.ref() + " is driven by " + driver + "; following"));
        if (report.isFinal()) {
            active.remove(report.ref());
            return;
        }
        if (!(report.outcome() instanceof Outcome.Working)) {
            // An end that is not stored yet; the result will tell it.
            return;
        }
        active.put(report.ref(), report);
        Report last = shown.get(report.ref());
        if (!live
                && (last == null
                        || !last.outcome().reason().equals(report.outcome().reason()))) {
            printLine(report);
        }
    }

    @Override
    public void faulted(Report report, Throwable cause) {
        terminal.debug(cause);
    }

    @Override
    public synchronized void skipped(String what) {
        sayOnce("warning: skipped " + what);
    }

    private void sayOnce(String line) {
        if (said.add(line)) {
            erase();
            terminal.say(line);
        }
    }

    private synchronized void refresh() {
        if (!live) {
            active.values().forEach(this::printLine);
            return;
        }
        List<String> lines =
                active.values().stream().limit(MOST_BARS).map(this::barLine).toList();
        erase();
        lines.forEach(terminal.err()::println);
        drawn = lines.size();
        if (active.size() > MOST_BARS) {
            terminal.err().println("and " + (active.size() - MOST_BARS) + " more");
            drawn++;
        }
    }

    private void printLine(Report report) {
        Report last = shown.put(report.ref(), report);
        if (last == null || !last.outcome().message().equals(report.outcome().message())) {
            terminal.say(report.ref() + ": " + firstLine(report));
        }
    }

    private String barLine(Report report) {
        Step.Progress progress = report.progress();
        int filled = progress.total() == 0 ? 0 : (int) Math.min(BAR, (long) BAR * progress.done() / progress.total());
        String bar = progress.total() == 0 ? "" : "█".repeat(filled) + "░".repeat(BAR - filled) + " ";
        String line =
                Terminal.clean(report.ref() + " " + bar + firstLine(report)).replace('\t', ' ');
        // A line that wraps could not be erased.
        String fitted = line.length() < terminal.columns()
                ? line
                : line.substring(0, Math.max(0, terminal.columns() - 2)) + "…";
        return terminal.hasColour() ? fitted.replaceFirst("█+", "\u001b[32m$0\u001b[0m") : fitted;
    }

    private static String firstLine(Report report) {
        String first = report.outcome()
                .message()
                .lines()
                .findFirst()
                .orElse(report.outcome().reason());
        return report.state() == Report.State.RETRYING ? first + "; trying again" : first;
    }

    private void erase() {
        if (drawn > 0) {
            terminal.err().print("\u001b[" + drawn + "F\u001b[J");
            terminal.err().flush();
            drawn = 0;
        }
    }

    @Override
    public synchronized void close() {
        timer.cancel();
        active.clear();
        erase();
    }
}
