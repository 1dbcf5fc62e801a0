package dev.settle.cli.queue;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Spelling;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Stamp;
import dev.settle.queue.store.StoreException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that syncs, unless it is told not to, and then reports from the store alone. */
abstract class ReportCommand extends ClusterCommand {
    @Option(names = "--no-sync", order = 590, description = "Report what is stored, without syncing first.")
    private boolean noSync;

    @Mixin
    private final Syncing.Options options = new Syncing.Options();

    @Mixin
    private final Format format = new Format();

    /** Refuses bad options before anything is done. */
    void check() {}

    /** What to sync. Without the first there is no report; the others add to it. */
    abstract List<Book> books();

    /** @param syncedAt when the first of the books was last synced */
    abstract Sheet report(Session session, Archive archive, Instant syncedAt) throws StoreException;

    @Override
    protected final Exit run(Session session) throws StoreException {
        check();
        Book main = books().get(0);
        try (Syncing syncing = new Syncing(session, options)) {
            Archive archive;
            if (noSync) {
                archive = syncing.stored();
                describeAge(archive.stamp(main), syncing);
            } else {
                Syncing.Synced synced = syncing.sync(books(), Optional.empty(), UnaryOperator.identity());
                Exit exit = syncing.explain(synced, terminal().interruption().isDone() ? books() : List.of(main));
                if (exit != Exit.SETTLED) {
                    return exit;
                }
                archive = synced.archive();
            }
            format.print(
                    terminal(), report(session, archive, archive.stamp(main).syncedAt()));
            return Exit.SETTLED;
        }
    }

    private void describeAge(Stamp stamp, Syncing syncing) {
        if (stamp.revision() == 0) {
            throw new BadInputException("the store " + syncing.address() + " has no " + books().get(0)
                    + " of this cluster yet; leave out --no-sync");
        }
        terminal().say("As synced at " + stamp.syncedAt());
        stamp.warnings().forEach(warning -> terminal().say("warning: " + warning));
    }

    /** @throws BadInputException for the first name that is not known */
    static void requireKnown(String noun, List<String> names, Collection<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new BadInputException(
                        "there is no " + noun + " named " + Spelling.quote(name) + Spelling.hint(name, known));
            }
        }
    }
}
