package dev.settle.cli.queue;

import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Session;
import dev.settle.cli.print.Terminal;
import dev.settle.queue.Collector;
import dev.settle.queue.QueueFeature;
import dev.settle.queue.StoredSync;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.ClusterId;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Store;
import dev.settle.queue.store.StoreAddress;
import dev.settle.queue.store.StoreException;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.engine.Observer;
import dev.settle.reconcile.engine.OneShot;
import dev.settle.reconcile.engine.Report;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** One command's store, and its runs of the syncs. */
final class Syncing implements Closeable {
    /** Whoever overtakes a second snapshot began after the first did, so what they stored is as fresh as was asked. */
    private static final int SNAPSHOTS = 2;

    private final Session session;
    private final Terminal terminal;
    private final Store store;
    private final Duration timeout;

    /** The options of every queue command. */
    static final class Options {
        @Mixin
        private final StoreOptions store = new StoreOptions();

        @Option(
                names = "--timeout",
                order = 700,
                paramLabel = "TIME",
                description = "Give up syncing after this long (default: 5m; 0 for no limit).")
        private Duration timeout = Duration.ofMinutes(5);
    }

    /** The last report of each sync that was run. */
    record Synced(Archive archive, Map<Book, Report> reports) {
        Exit exitOf(Book book) {
            Exit exit =
                    Optional.ofNullable(reports.get(book)).map(Result::exitOf).orElse(Exit.SETTLED);
            // A sync has no work of its own that could fail; only the store can.
            return exit == Exit.FAILED ? Exit.COULD_NOT_WORK : exit;
        }
    }

    Syncing(Session session, Options options) {
        this.session = session;
        this.terminal = session.terminal();
        this.timeout = options.timeout.isZero() ? Duration.ofDays(365) : options.timeout;
        this.store = new Store(options.store
                .address(terminal.environment())
                .or(() -> session.sandbox()
                        .map(sandbox -> new StoreAddress.Sqlite(sandbox.folder().resolve("queue.db"))))
                .orElseGet(() -> StoreAddress.standard(terminal.environment())));
    }

    StoreAddress address() {
        return store.address();
    }

    /** What is stored already. It needs no request if this machine has synced the cluster before. */
    Archive stored() throws StoreException {
        Optional<ClusterId> known = ClusterId.recall(session.api(), store);
        return new Archive(store, (known.isPresent() ? known.get() : ClusterId.ask(session.api(), store)).id());
    }

    /** The syncs, for a preview. Nothing is written, and no store is created. */
    List<StoredSync> unstarted(Optional<Collector> collector) throws StoreException {
        return syncs(ClusterId.ask(session.api(), store), List.of(Book.values()), collector);
    }

    Synced sync(List<Book> books, Optional<Collector> collector, UnaryOperator<Sync> watched) throws StoreException {
        Instant deadline = Instant.now().plus(timeout);
        // Opening the store takes as long as logging in does.
        CompletableFuture<Optional<StoreException>> opening =
                CompletableFuture.supplyAsync(this::prepare, work -> new Thread(work).start());
        ClusterId cluster = ClusterId.ask(session.api(), store);
        if (opening.join().isPresent()) {
            throw opening.join().get();
        }
        Map<Book, Report> reports = new EnumMap<>(Book.class);
        List<Book> due = books;
        for (int round = 0; round < SNAPSHOTS && !due.isEmpty(); round++) {
            List<Sync> syncs =
                    syncs(cluster, due, collector).stream().map(watched).toList();
            List<Report> ended = new OneShot(
                            session.api(),
                            List.of(),
                            session.settings(),
                            QueueFeature.NAME,
                            observer(),
                            terminal.interruption())
                    .sync(syncs, Duration.between(Instant.now(), deadline))
                    .reports();
            List<Book> overtaken = new ArrayList<>();
            for (int i = 0; i < due.size(); i++) {
                reports.put(due.get(i), ended.get(i));
                if (ended.get(i).outcome().reason().equals(StoredSync.OVERTAKEN)) {
                    overtaken.add(due.get(i));
                }
            }
            due = overtaken;
        }
        return new Synced(new Archive(store, cluster.id()), reports);
    }

    /** Says what went wrong, and returns the exit code. A book that is not needed gives only a warning. */
    Exit explain(Synced synced, List<Book> needed) throws StoreException {
        Set<String> lines = new TreeSet<>();
        Exit worst = Exit.SETTLED;
        for (Map.Entry<Book, Report> ended : synced.reports().entrySet()) {
            Book book = ended.getKey();
            Exit exit = synced.exitOf(book);
            if (exit == Exit.SETTLED) {
                synced.archive().stamp(book).warnings().forEach(warning -> lines.add("warning: " + warning));
                continue;
            }
            String why = exit == Exit.UNFINISHED
                    ? "timed out or interrupted"
                    : ended.getValue().outcome().message();
            lines.add((needed.contains(book) ? "error" : "warning") + ": could not sync the " + book + ": " + why);
            worst = needed.contains(book) && exit.code() > worst.code() ? exit : worst;
        }
        lines.forEach(terminal::say);
        return worst;
    }

    private Optional<StoreException> prepare() {
        try {
            store.prepare();
            return Optional.empty();
        } catch (StoreException e) {
            return Optional.of(e);
        }
    }

    private List<StoredSync> syncs(ClusterId cluster, List<Book> books, Optional<Collector> collector)
            throws StoreException {
        return new QueueFeature(Ledger.forSnapshot(store, cluster), books, session.namespace(), collector)
                .storedSyncs();
    }

    private Observer observer() {
        Set<String> said = ConcurrentHashMap.newKeySet();
        return (report, took) -> {
            if (report.state() == Report.State.RETRYING
                    && said.add(report.outcome().message())) {
                terminal.say(report.outcome().message() + "; trying again");
            }
        };
    }

    @Override
    public void close() {
        store.close();
    }
}
