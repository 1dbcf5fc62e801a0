package dev.settle.queue.store;

import dev.settle.cluster.Api;
import dev.settle.queue.model.Absence;
import dev.settle.queue.model.Row;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's books in a store, as queries and effects.
 *
 * <p>A write is made only if the book is still at the revision that was read. A sync that watches then reads again. A
 * sync of a snapshot may not, because what it saw could be older than what is stored: it is overtaken.
 */
public final class Ledger {
    /** How soon another process's writes are noticed, and a failed write is made again. */
    private static final Duration REREAD = Duration.ofSeconds(30);

    private final Store store;
    private final boolean snapshot;
    private final Map<Book, Page> pages = new EnumMap<>(Book.class);
    private volatile @Nullable ClusterId cluster;

    /** What this process knows of one book. */
    private static final class Page {
        Stored stored = Stored.EMPTY;
        long ownRevision;
        boolean written;
        long reads;
        /** Changes with each write, so that the next query is a new one. */
        final AtomicLong turn = new AtomicLong();
    }

    /**
     * @param serial differs for each reading
     * @param written whether this process has written the book
     * @param overtaken whether another has written it since our snapshot was begun
     */
    public record Reading(Book book, long serial, Stored stored, boolean written, boolean overtaken) {}

    private Ledger(Store store, boolean snapshot, @Nullable ClusterId cluster) {
        this.store = store;
        this.snapshot = snapshot;
        this.cluster = cluster;
        List.of(Book.values()).forEach(book -> pages.put(book, new Page()));
    }

    /** For syncs that run on watches. It finds out which cluster it is on when it is first read. */
    public static Ledger forWatches(Store store) {
        return new Ledger(store, false, null);
    }

    public static Ledger forWatches(Store store, ClusterId cluster) {
        return new Ledger(store, false, cluster);
    }

    /** For one run on a snapshot. Call it before anything is listed. */
    public static Ledger forSnapshot(Store store, ClusterId cluster) throws StoreException {
        Ledger ledger = new Ledger(store, true, cluster);
        for (Book book : Book.values()) {
            ledger.page(book).ownRevision = store.read(Stamp.NEVER, sql -> Stamp.read(sql, cluster.id(), book))
                    .revision();
        }
        return ledger;
    }

    public boolean isSnapshot() {
        return snapshot;
    }

    public Query<Effect.Result<Reading>> read(Book book) {
        return new Read(this, book, page(book).turn.get());
    }

    /** There is one write for each reading: any two that follow the same one are equal. */
    public Effect<Boolean> write(
            Reading basis, Delta delta, List<String> warnings, List<Absence> absences, Instant now) {
        return new Write(
                this,
                basis,
                new Content(delta, new Stamp(basis.stored().stamp().revision() + 1, now, warnings, absences)));
    }

    private record Read(Ledger ledger, Book book, long turn) implements Query<Effect.Result<Reading>> {
        @Override
        public Effect.Result<Reading> ask(Api api) {
            try {
                if (ledger.cluster == null) {
                    ledger.store.prepare();
                    ledger.cluster = ClusterId.ask(api, ledger.store);
                }
                return new Effect.Result.Done<>(ledger.load(book));
            } catch (StoreException e) {
                return new Effect.Result.Failed<>(String.valueOf(e.getMessage()));
            }
        }

        @Override
        public Optional<Duration> lifetime() {
            return Optional.of(REREAD);
        }
    }

    private record Content(Delta delta, Stamp stamp) {}

    private record Write(Ledger ledger, Reading basis, Content content) implements Effect<Boolean> {
        @Override
        public String describe() {
            return "store " + content.delta().size() + " changes to the " + basis.book();
        }

        /** False if another writer came first. */
        @Override
        public Boolean run() throws StoreException {
            return ledger.save(basis, content);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Write write && ledger == write.ledger && basis.equals(write.basis);
        }

        @Override
        public int hashCode() {
            return basis.hashCode();
        }
    }

    private Reading load(Book book) throws StoreException {
        Page page = page(book);
        String id = Objects.requireNonNull(cluster).id();
        synchronized (page) {
            page.stored = store.read(Stored.EMPTY, sql -> {
                Stamp stamp = Stamp.read(sql, id, book);
                return stamp.equals(page.stored.stamp()) ? page.stored : new Stored(stamp, rows(sql, id, book));
            });
            boolean overtaken = snapshot && page.stored.stamp().revision() != page.ownRevision;
            return new Reading(book, ++page.reads, page.stored, page.written, overtaken);
        }
    }

    private static Map<Table<?>, Map<String, Row>> rows(Sql sql, String cluster, Book book) throws SQLException {
        Map<Table<?>, Map<String, Row>> tables = new HashMap<>();
        for (Table<?> table : book.tables()) {
            Map<String, Row> rows = new HashMap<>();
            table.select(sql, cluster, table.live()).forEach(row -> rows.put(row.uid(), row));
            tables.put(table, rows);
        }
        return tables;
    }

    private boolean save(Reading basis, Content content) throws StoreException {
        Page page = page(basis.book());
        ClusterId own = Objects.requireNonNull(cluster);
        synchronized (page) {
            boolean made = store.write(sql -> {
                if (Stamp.read(sql, own.id(), basis.book()).revision()
                        != basis.stored().stamp().revision()) {
                    return false;
                }
                for (Map.Entry<Table<?>, Delta.Edits> edits :
                        content.delta().edits().entrySet()) {
                    edits.getKey().remove(sql, own.id(), edits.getValue().removed());
                    edits.getKey().put(sql, own.id(), edits.getValue().put());
                }
                content.stamp().write(sql, own, basis.book());
                return true;
            });
            if (made) {
                page.stored = basis.stored().after(content.delta(), content.stamp());
                page.ownRevision = content.stamp().revision();
                page.written = true;
            }
            page.turn.incrementAndGet();
            return made;
        }
    }

    private Page page(Book book) {
        return Objects.requireNonNull(pages.get(book));
    }
}
