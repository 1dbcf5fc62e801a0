package dev.settle.cli.queue;

import dev.settle.cli.LabelOptions;
import dev.settle.cli.Session;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show each queue's quota, and how much of it is used, waited for and free.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME}", "  ${COMMAND-FULL-NAME} research -o json"})
final class StatusCommand extends ReportCommand {
    @Parameters(
            paramLabel = "QUEUE",
            description = "Only these queues, each with the jobs that hold it and those that wait.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Option(names = "--deleted", description = "Also the queues that have been deleted.")
    private boolean deleted;

    @Override
    List<Book> books() {
        return names.isEmpty() ? List.of(Book.QUEUES) : List.of(Book.QUEUES, Book.JOBS);
    }

    @Override
    Sheet report(Session session, Archive archive, Instant syncedAt) throws StoreException {
        List<QueueRow> all = archive.queues().stream()
                .filter(queue -> deleted || queue.deletedAt() == null)
                .toList();
        requireKnown(
                "queue",
                names,
                all.stream()
                        .flatMap(queue -> List.of(queue.title(), queue.name()).stream())
                        .distinct()
                        .toList());
        List<QueueRow> queues = all.stream()
                .filter(queue -> names.isEmpty() || names.contains(queue.name()) || names.contains(queue.title()))
                .filter(queue -> labels.selector().matches(queue.labels()))
                .toList();
        return new QueueSheet(queues, !names.isEmpty(), names.isEmpty() ? List.of() : archive.queuedJobs(), syncedAt);
    }
}
