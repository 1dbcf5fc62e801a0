package dev.settle.cli.queue;

import dev.settle.cli.LabelOptions;
import dev.settle.cli.NamespaceOptions;
import dev.settle.cli.Session;
import dev.settle.cluster.BadInputException;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.report.JobUse;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs",
        description = "List jobs of every kind, deleted ones too, with their wait, run time and resource-hours.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} -A --queue research --status pending",
            "  ${COMMAND-FULL-NAME} train --tasks",
            "  ${COMMAND-FULL-NAME} -A --since 720h --by queue -o csv"
        })
final class JobsCommand extends ReportCommand {
    @Parameters(paramLabel = "JOB", description = "Only jobs of these names.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private final NamespaceOptions namespaces = new NamespaceOptions();

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Option(names = "--queue", paramLabel = "NAME", description = "Only the jobs of this queue or LocalQueue.")
    private String queue = "";

    @Option(
            names = "--status",
            split = ",",
            paramLabel = "STATUS",
            description = "Only these: ${COMPLETION-CANDIDATES}.")
    private List<Status> statuses = new ArrayList<>();

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "Only this kind or framework, such as PyTorchJob, vcjob or spark.")
    private @Nullable String kind;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "Only jobs that were unfinished within this time, such as 24h, and only the hours that fall in it.")
    private @Nullable Duration since;

    @Option(names = "--existing", description = "Leave out the jobs that have been deleted.")
    private boolean existing;

    @Option(names = "--tasks", description = "List the jobs' pods instead.")
    private boolean tasks;

    @Option(names = "--by", paramLabel = "GROUP", description = "Add the jobs up by ${COMPLETION-CANDIDATES}.")
    private TotalSheet.@Nullable Grouping by;

    @Override
    void check() {
        if (tasks && by != null) {
            throw new BadInputException("--tasks and --by are two different reports; choose one");
        }
        Optional.ofNullable(kind).ifPresent(Kinds::require);
    }

    @Override
    List<Book> books() {
        return List.of(Book.JOBS);
    }

    @Override
    Sheet report(Session session, Archive archive, Instant syncedAt) throws StoreException {
        String namespace = namespaces.scope(session);
        Optional<Instant> from = Optional.ofNullable(since).map(session.api().now()::minus);
        List<JobRow> jobs = archive.jobs(new Archive.JobFilter(namespace, names, queue, statuses, from)).stream()
                .filter(job -> labels.selector().matches(job.labels())
                        && (kind == null || Kinds.matches(kind, job))
                        && !(existing && job.deletedAt() != null))
                .toList();
        List<JobUse> uses = JobUse.of(jobs, archive.tasks(jobs), from.orElse(Instant.EPOCH), syncedAt);
        List<String> remarks = jobs.isEmpty()
                ? List.of("No jobs found" + (namespaces.all() ? "." : " in namespace " + namespace + "; -A lists all."))
                : List.of();
        if (by != null) {
            return new TotalSheet(uses, by, syncedAt, remarks);
        }
        return tasks ? new TaskSheet(uses, syncedAt, remarks) : new JobSheet(uses, namespaces.all(), syncedAt, remarks);
    }
}
