package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.Json;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.report.JobUse;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The pods of jobs, one to a line. */
record TaskSheet(List<JobUse> uses, Instant syncedAt, List<String> remarks) implements Sheet {
    private record Line(JobRow job, TaskRow task) {}

    @Override
    public Object document() {
        return Json.object(
                "syncedAt", syncedAt, "tasks", lines().stream().map(Line::task).toList());
    }

    @Override
    public List<String> names() {
        return lines().stream().map(line -> "pod/" + line.task().name()).toList();
    }

    @Override
    public List<List<Object>> records() {
        return new Columns<Line>()
                .add("uid", line -> line.task().uid())
                .add("job_uid", line -> line.job().uid())
                .add("namespace", line -> line.task().namespace())
                .add("job", line -> line.job().name())
                .add("name", line -> line.task().name())
                .add("role", line -> line.task().memberRole())
                .add("node", line -> line.task().nodeName())
                .add("status", line -> line.task().status())
                .add("message", line -> line.task().message())
                .add("exit_code", line -> line.task().exitCode())
                .add("restarts", line -> line.task().restarts())
                .add("started_at", line -> line.task().startedAt())
                .add("finished_at", line -> line.task().finishedAt())
                .add("deleted_at", line -> line.task().deletedAt())
                .records(lines());
    }

    @Override
    public List<Table> tables(boolean wide) {
        return List.of(new Columns<Line>()
                .addIf(wide, "NAMESPACE", line -> line.task().namespace())
                .add("JOB", line -> line.job().name())
                .add("TASK", line -> line.task().name())
                .add("ROLE", line -> line.task().memberRole())
                .add("NODE", line -> line.task().nodeName())
                .add("STATUS", line -> line.task().status())
                .add("EXIT", line -> line.task().exitCode())
                .add("RESTARTS", line -> line.task().restarts())
                .add("RAN", line -> ran(line.task()))
                .addIf(wide, "REQUESTS", line -> line.task().requests())
                .add("MESSAGE", line -> line.task().message())
                .table(lines()));
    }

    private String ran(TaskRow task) {
        return task.startedAt() == null
                ? ""
                : Cells.length(
                        JobUse.between(task.startedAt(), Objects.requireNonNullElse(task.finishedAt(), syncedAt)));
    }

    private List<Line> lines() {
        return uses.stream()
                .flatMap(use -> use.tasks().stream().map(task -> new Line(use.job(), task)))
                .toList();
    }
}
