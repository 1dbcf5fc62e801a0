package dev.settle.cli.executor;

import dev.settle.cli.print.Table;
import dev.settle.cluster.Fields;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.Runs;
import dev.settle.executor.model.ExecutorSpec;
import dev.settle.executor.model.Text;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.engine.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The tables of the executor commands. */
record Tables(boolean wide, boolean namespaces, Instant now) {
    /** What the commands read of a run. Its copy of the definitions and its output can be a thousand times as much. */
    static final Fields RUN_FIELDS = Fields.of(
            "spec.test",
            "spec.after",
            "status.conditions",
            "status.observedGeneration",
            "status.settle",
            "status.latestExecution.id",
            "status.latestExecution.number",
            "status.latestExecution.duration",
            "status.latestExecution.executionResult.status");

    private static final String NONE = "-";

    private record Column(String title, boolean shown, Function<KubeObject, String> cell) {
        Column(String title, Function<KubeObject, String> cell) {
            this(title, true, cell);
        }
    }

    Table executors(List<KubeObject> executors) {
        return table(
                "EXECUTOR",
                executors,
                List.of(
                        new Column(
                                "KIND",
                                executor -> executor.spec(ExecutorSpec.class).typeName()),
                        new Column(
                                "TYPES",
                                executor -> String.join(
                                        ",", executor.spec(ExecutorSpec.class).types())),
                        new Column("IMAGE", executor -> executor.text("/spec/image")),
                        new Column("READY", Tables::readiness),
                        new Column("MESSAGE", wide, Tables::message)));
    }

    Table tests(List<KubeObject> tests) {
        return table(
                "TEST",
                tests,
                List.of(
                        new Column("TYPE", test -> test.text("/spec/type")),
                        new Column("CONTENT", test -> test.text("/spec/content/type")),
                        new Column("LAST-RUN", test -> test.text("/status/latestExecution/status")),
                        new Column("READY", Tables::readiness),
                        new Column("MESSAGE", wide, Tables::message)));
    }

    Table runs(List<KubeObject> runs) {
        return table(
                "RUN",
                runs,
                List.of(
                        new Column("TEST", run -> run.text("/spec/test/name")),
                        new Column(
                                "STATUS",
                                run -> run.is("Failed") && !Runs.isOver(run)
                                        ? "failed"
                                        : Runs.executionOf(run).standing().word()),
                        new Column(
                                "REASON",
                                run -> Status.last(run).map(Outcome::reason).orElse("")),
                        new Column("DURATION", run -> Runs.executionOf(run).duration()),
                        new Column("AGE", run -> Table.age(run.created(), now)),
                        new Column("NUMBER", wide, run -> run.text("/status/latestExecution/number")),
                        new Column("RUN-ID", wide, run -> run.label(Runs.RUN_ID).orElse("")),
                        new Column("JOB", wide, run -> Runs.executionOf(run).id()),
                        new Column("MESSAGE", wide, Tables::message)));
    }

    private Table table(String title, List<KubeObject> objects, List<Column> own) {
        List<Column> columns = new ArrayList<>(List.of(
                new Column("NAMESPACE", namespaces, KubeObject::namespace), new Column(title, KubeObject::name)));
        columns.addAll(own);
        columns.removeIf(column -> !column.shown());
        Table table = new Table(columns.stream().map(Column::title).toList());
        objects.forEach(object -> table.row(columns.stream()
                .map(column -> Text.first(column.cell().apply(object), NONE))
                .toArray()));
        return table;
    }

    /** Unknown for an object that nothing has reconciled as it is now. */
    private static String readiness(KubeObject object) {
        return Status.current(object)
                .map(outcome -> outcome instanceof Outcome.Settled ? "yes" : outcome.reason())
                .orElse("unknown");
    }

    private static String message(KubeObject object) {
        return Status.current(object).map(Outcome::message).orElse("");
    }
}
