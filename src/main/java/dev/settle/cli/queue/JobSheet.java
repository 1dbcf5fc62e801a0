package dev.settle.cli.queue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.Json;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.report.JobUse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Jobs, one to a line. */
record JobSheet(List<JobUse> uses, boolean allNamespaces, Instant syncedAt, List<String> remarks) implements Sheet {
    @Override
    public Object document() {
        return Json.object(
                "syncedAt", syncedAt, "jobs", uses.stream().map(JobSheet::json).toList());
    }

    private static ObjectNode json(JobUse use) {
        return ((ObjectNode) Json.tree(use.job()))
                .setAll(Json.object(
                        "runtimeStatus", Json.parse(use.job().runtimeStatus()),
                        "waitSeconds", use.waited().map(Duration::toSeconds).orElse(null),
                        "runSeconds", use.ran().map(Duration::toSeconds).orElse(null),
                        "exitCode", use.exitCode().orElse(null),
                        "tasks", use.tasks().size(),
                        "resourceHours", Hours.json(use.hours())));
    }

    @Override
    public List<String> names() {
        return uses.stream().map(use -> Kinds.nameOf(use.job())).toList();
    }

    @Override
    public List<List<Object>> records() {
        Columns<JobUse> columns = new Columns<JobUse>()
                .add("uid", use -> use.job().uid())
                .add("namespace", use -> use.job().namespace())
                .add("name", use -> use.job().name())
                .add("kind", use -> Kinds.shortName(use.job()))
                .add("queue", use -> use.job().queue())
                .add("status", use -> use.job().status())
                .add("reason", use -> use.job().reason())
                .add("message", use -> use.job().message())
                .add("exit_code", use -> use.exitCode().orElse(null))
                .add("created_at", use -> use.job().createdAt())
                .add("activated_at", use -> use.job().activatedAt())
                .add("finished_at", use -> use.job().finishedAt())
                .add("deleted_at", use -> use.job().deletedAt())
                .add(
                        "wait_seconds",
                        use -> use.waited().map(Duration::toSeconds).orElse(null))
                .add("run_seconds", use -> use.ran().map(Duration::toSeconds).orElse(null));
        return Hours.inRecords(columns, uses, JobUse::hours).records(uses);
    }

    @Override
    public List<Table> tables(boolean wide) {
        Columns<JobUse> columns = new Columns<JobUse>()
                .addIf(allNamespaces, "NAMESPACE", use -> use.job().namespace())
                .add("NAME", use -> use.job().name())
                .add("KIND", use -> Kinds.shortName(use.job()))
                .add("QUEUE", use -> use.job().queue())
                .add("STATUS", use -> use.job().status())
                .add("EXIT", use -> use.exitCode().orElse(null))
                .add("AGE", use -> Table.age(use.job().createdAt(), syncedAt))
                .add("WAITED", use -> use.waited().map(Cells::length).orElse(null))
                .add("RAN", use -> use.ran().map(Cells::length).orElse(null));
        return List.of(Hours.inTable(columns, uses, JobUse::hours)
                .addIf(
                        uses.stream().anyMatch(use -> use.job().deletedAt() != null),
                        "DELETED",
                        use -> deleted(use.job()))
                .add("REASON", use -> use.job().reason())
                .addIf(wide, "UID", use -> use.job().uid())
                .addIf(wide, "REQUESTS", use -> use.job().requests())
                .addIf(wide, "MESSAGE", use -> use.job().message())
                .table(uses));
    }

    private String deleted(JobRow job) {
        return job.deletedAt() == null ? "" : Table.age(job.deletedAt(), syncedAt);
    }
}
