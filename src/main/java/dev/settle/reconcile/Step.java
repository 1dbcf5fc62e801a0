package dev.settle.reconcile;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a reconciler decided.
 *
 * <p>The changes are independent: they run concurrently, and any of them may be put off to a later pass. The status
 * is written after them. An outcome other than working counts only once a pass has no changes left.
 *
 * @param status the definition's status record; null keeps the stored one
 * @param durable whether later passes read the status, so that it must be stored before the next one
 */
public record Step(
        Outcome outcome,
        List<Change> changes,
        @Nullable Object status,
        boolean durable,
        Progress progress,
        List<Notice> notices,
        List<Transition> announcements) {

    /** How much of the work is done, for a progress bar. A total of zero shows none. */
    public record Progress(int done, int total) {
        public static final Progress NONE = new Progress(0, 0);
    }

    /** A Kubernetes Event beyond those that the engine derives from the outcome. */
    public record Notice(boolean warning, String reason, String message) {}

    public static Step of(Outcome outcome) {
        return new Step(outcome, List.of(), null, false, Progress.NONE, List.of(), List.of());
    }

    public static Step settled(String reason, String message) {
        return of(new Outcome.Settled(reason, message));
    }

    public static Step working(String reason, String message) {
        return of(new Outcome.Working(reason, message));
    }

    public static Step blocked(String reason, String message) {
        return of(new Outcome.Blocked(reason, message));
    }

    public static Step failed(String reason, String message) {
        return of(new Outcome.Failed(reason, message));
    }

    public Step doing(Change... more) {
        return doing(List.of(more));
    }

    public Step doing(List<? extends Change> more) {
        return new Step(outcome, join(changes, more), status, durable, progress, notices, announcements);
    }

    /** A status that later passes rely on. It is stored once every change is made, and before the next pass. */
    public Step recording(Object state) {
        return new Step(outcome, changes, state, true, progress, notices, announcements);
    }

    /** A status that only people read. While the work goes on, it is stored every few seconds. */
    public Step reporting(Object summary) {
        return new Step(outcome, changes, summary, false, progress, notices, announcements);
    }

    public Step progress(int done, int total) {
        return new Step(outcome, changes, status, durable, new Progress(done, total), notices, announcements);
    }

    /** Adds an Event, which is sent only if this step changes something or its status. */
    public Step noting(String reason, String message) {
        return with(new Notice(false, reason, message));
    }

    /** As {@link #noting}, with the type Warning. */
    public Step warning(String reason, String message) {
        return with(new Notice(true, reason, message));
    }

    private Step with(Notice notice) {
        return new Step(outcome, changes, status, durable, progress, join(notices, List.of(notice)), announcements);
    }

    /** Tells subscribers about work that has no outcome of its own, before this step's changes are made. */
    public Step announcing(List<Transition> more) {
        return new Step(outcome, changes, status, durable, progress, notices, join(announcements, more));
    }

    private static <T> List<T> join(List<T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }
}
