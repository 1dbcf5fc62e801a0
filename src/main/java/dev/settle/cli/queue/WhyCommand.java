package dev.settle.cli.queue;

import dev.settle.cli.Session;
import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Spelling;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.report.Cause;
import dev.settle.queue.report.Why;
import dev.settle.queue.store.Archive;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.StoreException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Explain, in numbers, why a job or a pod waits.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} train",
            "  ${COMMAND-FULL-NAME} pytorchjob/train -n research -o json"
        })
final class WhyCommand extends ReportCommand {
    @Parameters(paramLabel = "JOB", description = "NAME or KIND/NAME. Any pod will do too.")
    private String subject = "";

    @Override
    void check() {
        kind().ifPresent(Kinds::require);
    }

    @Override
    List<Book> books() {
        return List.of(Book.values());
    }

    @Override
    Sheet report(Session session, Archive archive, Instant syncedAt) throws StoreException {
        String namespace = session.namespace();
        String name = subject.substring(subject.indexOf('/') + 1);
        List<JobRow> named = archive.jobs(Archive.JobFilter.named(namespace, name)).stream()
                .filter(job -> kind().map(word -> Kinds.matches(word, job)).orElse(true))
                .toList();
        List<JobRow> existing =
                named.stream().filter(job -> job.deletedAt() == null).toList();
        if (existing.size() > 1) {
            throw new BadInputException("more than one job has that name; say which: "
                    + String.join(", ", existing.stream().map(Kinds::nameOf).toList()));
        }
        Optional<PodRow> pod = existing.isEmpty()
                        && kind().map(word -> word.matches("(?i)pods?")).orElse(true)
                ? archive.pod(namespace, name)
                : Optional.empty();
        if (pod.isPresent()) {
            return new Answer(
                    syncedAt,
                    "Pod",
                    namespace,
                    name,
                    "",
                    pod.get().status(),
                    pod.get().message(),
                    new Why(archive).of(pod.get()));
        } else if (named.isEmpty()) {
            List<String> others = archive
                    .jobs(new Archive.JobFilter(namespace, List.of(), "", List.of(Status.PENDING), Optional.empty()))
                    .stream()
                    .map(JobRow::name)
                    .toList();
            throw new BadInputException(
                    "there is no job or pod " + Spelling.quote(subject) + " in namespace " + namespace
                            + Spelling.nearest(name, others)
                                    .map(near -> "; did you mean " + Spelling.quote(near) + "?")
                                    .orElse(""));
        }
        JobRow job = existing.isEmpty() ? named.get(named.size() - 1) : existing.get(0);
        return new Answer(
                syncedAt,
                Kinds.shortName(job),
                namespace,
                name,
                job.queue(),
                job.status(),
                job.message(),
                new Why(archive).of(job));
    }

    private Optional<String> kind() {
        return subject.contains("/") ? Optional.of(subject.substring(0, subject.indexOf('/'))) : Optional.empty();
    }

    private record Answer(
            Instant syncedAt,
            String kind,
            String namespace,
            String name,
            String queue,
            Status status,
            String message,
            List<Cause> causes)
            implements Sheet {
        @Override
        public Object document() {
            return Json.tree(this);
        }

        @Override
        public List<List<Object>> records() {
            return new Columns<Cause>()
                    .add("reason", Cause::reason)
                    .add("resource", Cause::resource)
                    .add("needs", Cause::needs)
                    .add("available", Cause::available)
                    .add("message", Cause::message)
                    .records(causes);
        }

        @Override
        public List<String> names() {
            return causes.stream().map(Cause::reason).distinct().toList();
        }

        @Override
        public List<Table> tables(boolean wide) {
            String state = kind + " " + namespace + "/" + name + " is " + status
                    + (queue.isEmpty() ? "" : " in queue " + queue);
            Table table = new Table("CAUSE", "DETAIL");
            if (causes.isEmpty()) {
                table.row("NotWaiting", state + (message.isEmpty() ? "" : ": " + message));
            }
            causes.forEach(cause -> table.row(cause.reason(), cause.message()));
            return List.of(table);
        }

        @Override
        public List<String> remarks() {
            return List.of();
        }
    }
}
