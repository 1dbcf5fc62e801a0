package dev.settle.cli.queue;

import dev.settle.cluster.BadInputException;
import dev.settle.queue.Collector;
import dev.settle.queue.QueueFeature;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Mounts;
import dev.settle.queue.store.Store;
import dev.settle.queue.store.StoreAddress;
import dev.settle.serve.Selection;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** What {@code controller serve} takes for the queue feature. It has no default store, which would die with its pod. */
public final class ServeOptions {
    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Mixin
    private final CollectOptions collect = new CollectOptions();

    /** The selection, with a queue feature that syncs if a store was named. */
    public Selection applyTo(Selection selection, Map<String, String> environment, boolean inPod) throws IOException {
        Optional<Collector> collector = collect.collectorFor(selection);
        Optional<StoreAddress> address = store.address(environment);
        boolean selected = selection.names().contains(QueueFeature.NAME);
        if (address.isEmpty() && (collector.isPresent() || selection.names().equals(List.of(QueueFeature.NAME)))) {
            throw new BadInputException(
                    "the queue controller needs a store that outlives it; set --store or SETTLE_STORE");
        } else if (address.isEmpty() || !selected) {
            return selection;
        } else if (inPod
                && address.get() instanceof StoreAddress.Sqlite sqlite
                && Mounts.ofThisProcess().endsWithPod(sqlite.file())) {
            throw new BadInputException("the store " + sqlite
                    + " would be lost with this pod; use PostgreSQL, or a file on a persistent volume");
        }
        return selection.with(
                new QueueFeature(Ledger.forWatches(new Store(address.get())), List.of(Book.values()), "", collector));
    }
}
