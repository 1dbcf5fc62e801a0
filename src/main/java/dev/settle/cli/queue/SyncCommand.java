package dev.settle.cli.queue;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.DryRun;
import dev.settle.cli.Exit;
import dev.settle.cli.ReportOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Table;
import dev.settle.cluster.Json;
import dev.settle.queue.Collector;
import dev.settle.queue.StoredSync;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.StoreException;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sync",
        description =
                "Store the cluster's jobs, queues and nodes. It only reads the cluster, unless told to --collect; -n limits what is collected.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME}", "  ${COMMAND-FULL-NAME} --collect --ttl 1h --dry-run"})
final class SyncCommand extends ClusterCommand {
    @Mixin
    private final Syncing.Options options = new Syncing.Options();

    @Mixin
    private final CollectOptions collect = new CollectOptions();

    @Option(
            names = "--dry-run",
            order = 701,
            arity = "0..1",
            fallbackValue = "client",
            paramLabel = "MODE",
            description = "Print what would be stored and deleted, and change nothing.")
    private DryRun dryRun = DryRun.NONE;

    @Mixin
    final ReportOptions reports = new ReportOptions();

    @Mixin
    private final Format format = new Format();

    @Override
    protected Exit run(Session session) throws StoreException {
        Optional<Collector> collector =
                collect.collector(session.explicitNamespace().orElse(""));
        try (Syncing syncing = new Syncing(session, options)) {
            return dryRun == DryRun.NONE
                    ? sync(session, syncing, collector)
                    : preview(syncing, collector, session.view());
        }
    }

    private Exit sync(Session session, Syncing syncing, Optional<Collector> collector) throws StoreException {
        List<Book> books = List.of(Book.values());
        Set<String> doomed = ConcurrentHashMap.newKeySet();
        Syncing.Synced synced = syncing.sync(books, collector, sync -> new NotingDeletions(sync, doomed));
        Exit exit = syncing.explain(synced, books);
        session.reports().add(List.copyOf(synced.reports().values()));
        List<Line> lines = new ArrayList<>();
        synced.reports()
                .forEach((book, report) -> lines.add(new Line(
                        book.toString(),
                        synced.exitOf(book) == Exit.SETTLED ? "synced" : "failed",
                        report.outcome().message())));
        for (JobRow job : synced.archive().jobs(List.copyOf(doomed))) {
            // The server may have refused, or a finalizer may be keeping it.
            lines.add(new Line(
                    job.title(),
                    job.deletedAt() == null ? "not gone yet" : "deleted",
                    job.status().toString()));
        }
        format.print(terminal(), new Outcomes(syncing.address().toString(), lines));
        return exit;
    }

    private Exit preview(Syncing syncing, Optional<Collector> collector, View view) throws StoreException {
        List<Line> lines = new ArrayList<>();
        List<StoredSync.Preview> previews = syncing.unstarted(collector).stream()
                .map(sync -> sync.preview(view))
                .toList();
        previews.forEach(
                preview -> lines.add(new Line(preview.sync(), "would sync", "rows to change: " + preview.rows())));
        previews.forEach(preview ->
                preview.deletions().forEach(due -> lines.add(new Line(due.title(), "would delete", due.why()))));
        previews.stream()
                .flatMap(preview -> preview.warnings().stream())
                .distinct()
                .forEach(warning -> terminal().say("warning: " + warning));
        format.print(terminal(), new Outcomes(syncing.address().toString(), lines));
        return Exit.SETTLED;
    }

    /** Keeps the UIDs of the jobs that a sync asks the engine to delete. */
    private record NotingDeletions(Sync sync, Set<String> uids) implements Sync {
        @Override
        public String name() {
            return sync.name();
        }

        @Override
        public Step reconcile(View view) {
            Step step = sync.reconcile(view);
            for (Change change : step.changes()) {
                if (change instanceof Change.Delete delete) {
                    uids.add(delete.target().uid());
                }
            }
            return step;
        }
    }

    private record Line(String what, String result, String detail) {}

    private record Outcomes(String store, List<Line> lines) implements Sheet {
        @Override
        public Object document() {
            return Json.object("store", store, "results", lines);
        }

        @Override
        public List<List<Object>> records() {
            return new Cells.Columns<Line>()
                    .add("what", Line::what)
                    .add("result", Line::result)
                    .add("detail", Line::detail)
                    .records(lines);
        }

        @Override
        public List<String> names() {
            return lines.stream().map(Line::what).toList();
        }

        @Override
        public List<Table> tables(boolean wide) {
            return List.of(new Cells.Columns<Line>()
                    .add("WHAT", Line::what)
                    .add("RESULT", Line::result)
                    .add("DETAIL", Line::detail)
                    .table(lines));
        }

        @Override
        public List<String> remarks() {
            return List.of("The store is " + store);
        }
    }
}
