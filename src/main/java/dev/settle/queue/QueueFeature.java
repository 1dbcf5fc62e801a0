package dev.settle.queue;

import dev.settle.queue.observe.Watched;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Sync;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Job history, and accounting for queues and nodes. It has no kind of its own, and does nothing without a store. */
public final class QueueFeature implements Feature {
    public static final String NAME = "queue";

    private final List<StoredSync> syncs;
    private final boolean collects;

    /** With no store, and so with no syncs. It still declares its rights, for a controller that will be given one. */
    public QueueFeature(boolean collects) {
        this.syncs = List.of();
        this.collects = collects;
    }

    /** @param homeNamespace where to look for the jobs that may not be listed across the cluster; may be empty */
    public QueueFeature(Ledger ledger, List<Book> books, String homeNamespace, Optional<Collector> collector) {
        this.syncs = books.stream()
                .<StoredSync>map(book -> switch (book) {
                    case JOBS -> new JobSync(ledger, homeNamespace, collector);
                    case QUEUES -> new QueueSync(ledger);
                    case NODES -> new NodeResourceSync(ledger);
                })
                .toList();
        this.collects = collector.isPresent();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Reconciler> reconcilers() {
        return List.of();
    }

    @Override
    public List<Sync> syncs() {
        return List.copyOf(syncs);
    }

    public List<StoredSync> storedSyncs() {
        return syncs;
    }

    /** All are optional: each sync works with what it may see, and says what it may not. */
    @Override
    public List<Permission> permissions() {
        List<Permission> permissions = new ArrayList<>();
        for (Watched kind : Watched.all()) {
            boolean deletes =
                    collects && Watched.jobKind(kind.group(), kind.kind()).isPresent();
            List<String> verbs = deletes ? List.of("get", "list", "watch", "delete") : List.of("get", "list", "watch");
            permissions.add(new Permission(kind.group(), kind.plural(), verbs, Permission.Scope.CLUSTER, false));
        }
        return permissions;
    }
}
