package dev.settle.queue;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.observe.Watched;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.ClusterId;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Store;
import dev.settle.queue.store.StoreAddress;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Sync;
import dev.settle.testing.Cli;
import dev.settle.testing.TableView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The syncs on a table of objects and a real SQLite file, and the reports on what they stored. */
final class Bench implements AutoCloseable {
    /** Reports with --no-sync never call it. */
    static final ClusterId CLUSTER = new ClusterId("bench", "https://127.0.0.1:1/");

    final TableView view = new TableView().caching();
    final Store store;
    final Archive archive;
    /** In order, as the engine would make them. */
    final List<Change> changes = new ArrayList<>();

    private final Path folder;
    Optional<Collector> collector = Optional.empty();

    Bench(Path folder) {
        this.folder = folder;
        this.store = new Store(new StoreAddress.Sqlite(folder.resolve("queue.db")));
        this.archive = new Archive(store, CLUSTER.id());
        Watched.all()
                .forEach(kind -> view.answering(new Query.Served(kind.group(), "", kind.kind()), Optional.empty()));
    }

    private void serve(Kind kind) {
        view.answering(new Query.Served(kind.group(), "", kind.name()), Optional.of(kind));
    }

    /** Takes the kind out of discovery, until an object of it is added. */
    Bench unserving(Kind kind) {
        view.answering(new Query.Served(kind.group(), "", kind.name()), Optional.empty());
        return this;
    }

    Bench with(KubeObject... objects) {
        Stream.of(objects).map(KubeObject::kind).forEach(this::serve);
        view.with(objects);
        return this;
    }

    Bench without(KubeObject... objects) {
        Stream.of(objects).map(KubeObject::ref).forEach(view::without);
        return this;
    }

    Bench at(int minute) {
        view.at(Fixtures.minute(minute));
        return this;
    }

    Bench sync() throws IOException {
        Ledger ledger = Ledger.forSnapshot(store, CLUSTER);
        for (Book book : Book.values()) {
            run(ledger, book);
        }
        return this;
    }

    /** Makes passes until there is nothing to do, and returns the steps. */
    List<Step> run(Ledger ledger, Book book) {
        return run(
                new QueueFeature(ledger, List.of(book), "", collector).syncs().get(0), ledger, book);
    }

    List<Step> run(Sync sync, Ledger ledger, Book book) {
        List<Step> steps = new ArrayList<>();
        Query<?> asked = null;
        do {
            if (steps.size() > 5) {
                throw new AssertionError("the " + book + " never settle: " + steps);
            }
            // As in the engine, an answer holds until the query differs; a new run is a lifetime later.
            if (!ledger.read(book).equals(asked)) {
                asked = ledger.read(book);
                view.answering(ledger.read(book), ledger.read(book).ask(null));
            }
            steps.add(sync.reconcile(view));
            steps.get(steps.size() - 1).changes().forEach(this::make);
        } while (!steps.get(steps.size() - 1).changes().isEmpty());
        return steps;
    }

    private void make(Change change) {
        changes.add(change);
        if (change instanceof Change.Delete delete) {
            view.without(delete.target().ref());
        } else {
            make(((Change.Run) change).effect());
        }
    }

    private <T> void make(Effect<T> effect) {
        try {
            view.after(effect, new Effect.Result.Done<>(effect.run()));
        } catch (IOException e) {
            view.after(effect, new Effect.Result.Failed<>(e.getMessage()));
        }
    }

    List<JobRow> jobs() throws IOException {
        return archive.jobs(Archive.JobFilter.ALL);
    }

    JobRow job(String name) throws IOException {
        return jobs().stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    QueueRow queue(String title) throws IOException {
        return archive.queues().stream()
                .filter(queue -> queue.title().equals(title))
                .findFirst()
                .orElseThrow();
    }

    /** Runs {@code settle queue ... --no-sync}. */
    Cli.Ran report(String... words) throws IOException {
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                {apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: c, namespace: team}}],
                 clusters: [{name: c, cluster: {server: '%s'}}], users: [{name: c, user: {token: none}}]}
                """.formatted(CLUSTER.server()));
        Stream<String> line = Stream.of(List.of("queue"), List.of(words), List.of("--no-sync"))
                .flatMap(List::stream);
        return Cli.offline()
                .with("KUBECONFIG", kubeconfig)
                .with("SETTLE_STORE", store.address())
                .run(line.toArray());
    }

    @Override
    public void close() {
        store.close();
    }
}
