package dev.settle.operation;

import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskStatus;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.View;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What must not grow with the nodes or the commands. */
class SizeTest {
    @Test
    void theNodesThatAreDoneBehindASlowOneAreNotReadAgain() {
        Tabletop table =
                new Tabletop(IntStream.range(10, 30).mapToObj(i -> "n" + i).toArray(String[]::new));
        table.patch(table.get(Kind.NODE, "n10"), "{metadata: {annotations: {settle.dev/lock: someone}}}");
        table.run(workflow("concurrency: 2", "{wait: {}}"));
        KubeObject group = table.all(Kinds.GROUP).get(0);
        Lineage lineage = Lineage.of(group, table.view).orElseThrow();
        assertThat(new Standing(group, lineage, table.view).succeeded()).isEqualTo(19);

        List<Object> read = new ArrayList<>();
        View noting = (View) Proxy.newProxyInstance(
                View.class.getClassLoader(), new Class<?>[] {View.class}, (self, method, arguments) -> {
                    if (method.getName().equals("get")) {
                        read.add(arguments[1]);
                    }
                    return method.invoke(table.view, arguments);
                });
        Standing again = new Standing(group, lineage, noting);
        assertThat(List.of(again.succeeded(), again.leadingDone())).containsExactly(19, 0);
        assertThat(read).containsExactly("op-01-g-n10");

        table.patch(table.get(Kind.NODE, "n10"), "{metadata: {annotations: {settle.dev/lock: null}}}");
        assertThat(table.settle()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void theOldestOutputMakesRoomBeforeATaskOutgrowsTheServersLimit() {
        int commands = 50;
        String output = "<".repeat(2000);
        Tabletop table = new Tabletop("n1");
        table.run(workflow(String.join(", ", Collections.nCopies(commands, "{exec: {command: [x]}}"))));
        for (int i = 0; i < commands; i++) {
            table.agentSucceeds(new Report("fine", output, null, List.of(), false));
        }

        List<TaskStatus.Result> results = TaskStatus.of(table.task("n1")).results();
        assertThat(Json.size(results)).isLessThanOrEqualTo(512 * 1024);
        assertThat(results).hasSize(commands).allMatch(result -> result.verdict() == TaskStatus.Verdict.Succeeded);
        assertThat(results.get(0).output()).isNull();
        assertThat(results.get(commands - 1).output()).isEqualTo(output);
    }
}
