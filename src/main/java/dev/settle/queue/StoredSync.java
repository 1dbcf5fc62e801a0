package dev.settle.queue;

import dev.settle.queue.observe.Departures;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Stamp;
import dev.settle.queue.store.Stored;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the three syncs share: read a book, compare it with the cluster, and write the difference. */
public abstract sealed class StoredSync implements Sync permits JobSync, QueueSync, NodeResourceSync {
    /** The reason of an outcome that says the store cannot be read or written. */
    public static final String STORE_FAILED = "StoreFailed";
    /** The reason of an outcome that says another sync wrote first, so that this snapshot was not stored. */
    public static final String OVERTAKEN = "Overtaken";
    /** A book that has not changed still says, this often, that it is current. */
    private static final Duration HEARTBEAT = Duration.ofMinutes(1);

    private static final Duration NEWS = Duration.ofHours(1);

    /** Empty unless the sync has a use for them. */
    final Departures departures = new Departures();

    private final Ledger ledger;
    private final Book book;
    private final String homeNamespace;

    /** What a pass would do beside writing its rows. */
    record Extras(List<Transition> announcements, List<Collector.Due> deletions) {
        static final Extras NONE = new Extras(List.of(), List.of());
    }

    StoredSync(Ledger ledger, Book book, String homeNamespace) {
        this.ledger = ledger;
        this.book = book;
        this.homeNamespace = homeNamespace;
    }

    /** Adds to the delta what the book lacks. */
    abstract Extras compare(Survey survey, Stored stored, Delta delta);

    /** Such as "3 jobs, 12 tasks". */
    abstract String summary(Stored stored);

    /** Whether there may be more to do once a snapshot is stored. */
    boolean collects() {
        return false;
    }

    /** While the store is away, lists what must not go unseen meanwhile. */
    void keepWatching(Survey survey) {}

    @Override
    public final String name() {
        return book.toString();
    }

    @Override
    public final Step reconcile(View view) {
        Effect.Result<Ledger.Reading> answer = view.ask(ledger.read(book));
        Step step = answer instanceof Effect.Result.Done<Ledger.Reading> done
                ? reconcile(view, done.value())
                : failure(answer).orElseThrow();
        if (!ledger.isSnapshot() && step.outcome() instanceof Outcome.Failed) {
            keepWatching(survey(view, Stamp.NEVER));
        }
        return step;
    }

    private Step reconcile(View view, Ledger.Reading reading) {
        Stored stored = reading.stored();
        Delta delta = new Delta(stored);
        Optional<Step> failed = view.result(ledger.write(reading, delta, List.of(), List.of(), view.now()))
                .flatMap(StoredSync::failure);
        if (failed.isPresent()) {
            return failed.get();
        }
        Step done = reading.overtaken() && !reading.written()
                ? Step.settled(OVERTAKEN, "another sync stored the " + book + " first")
                : synced(stored);
        if (ledger.isSnapshot() && (reading.written() || reading.overtaken()) && !collects()) {
            return done;
        }
        Survey survey = survey(view, stored.stamp());
        Extras extras = compare(survey, stored, delta);
        List<Change> changes = new ArrayList<>();
        if (!reading.overtaken() && (delta.size() > 0 || isStale(reading, survey))) {
            changes.add(new Change.Run(ledger.write(reading, delta, survey.warnings(), survey.absences(), now(view))));
        }
        extras.deletions().stream()
                .filter(Collector.Due::stored)
                .forEach(due -> changes.add(new Change.Delete(due.object(), true)));
        // What a first sync finds is no news, and nor is what happened long before a controller came back.
        List<Transition> news = extras.announcements().stream()
                .filter(transition -> stored.stamp().revision() > 0
                        && transition.time().plus(NEWS).isAfter(view.now()))
                .toList();
        return changes.isEmpty()
                ? done
                : Step.working("Syncing", "storing the " + book).doing(changes).announcing(news);
    }

    private Survey survey(View view, Stamp stamp) {
        // A sync that has been watching learns of a change as it happens.
        boolean watching =
                !ledger.isSnapshot() && view.now().isBefore(stamp.syncedAt().plus(HEARTBEAT.multipliedBy(2)));
        return new Survey(view, homeNamespace, watching ? now(view) : stamp.syncedAt(), stamp.absences(), departures);
    }

    /** A command prints the warnings itself; a controller has only this to log. */
    private Step synced(Stored stored) {
        List<String> warnings = stored.stamp().warnings();
        return ledger.isSnapshot() || warnings.isEmpty()
                ? Step.settled("Synced", summary(stored))
                : Step.settled("SyncedInPart", summary(stored) + "; " + String.join("; ", warnings));
    }

    private boolean isStale(Ledger.Reading reading, Survey survey) {
        Stamp stamp = reading.stored().stamp();
        return !reading.written()
                || !survey.warnings().equals(stamp.warnings())
                || !survey.absences().equals(stamp.absences())
                || (!ledger.isSnapshot()
                        && survey.view().hasPassed(stamp.syncedAt().plus(HEARTBEAT)));
    }

    /** What a run would do, a line for each thing. Nothing is written. */
    public final Preview preview(View view) {
        Effect.Result<Ledger.Reading> answer = view.ask(ledger.read(book));
        if (!(answer instanceof Effect.Result.Done<Ledger.Reading> done)) {
            String why = failure(answer).orElseThrow().outcome().message();
            throw new UncheckedIOException(why, new IOException(why));
        }
        Survey survey = survey(view, done.value().stored().stamp());
        Delta delta = new Delta(done.value().stored());
        Extras extras = compare(survey, done.value().stored(), delta);
        return new Preview(name(), delta.size(), extras.deletions(), survey.warnings());
    }

    /** @param rows how many would be written */
    public record Preview(String sync, int rows, List<Collector.Due> deletions, List<String> warnings) {}

    private static Optional<Step> failure(Effect.Result<?> result) {
        return result instanceof Effect.Result.Failed<?> failed
                ? Optional.of(Step.failed(STORE_FAILED, failed.message()))
                : Optional.empty();
    }

    /** The store keeps whole seconds. */
    static Instant now(View view) {
        return view.now().truncatedTo(ChronoUnit.SECONDS);
    }
}
