package dev.settle.operation;

import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.ControlPlane;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must not grow with the nodes or the commands. */
class SizeTest {
    private static final String EXEC = "{exec: {command: [x]}}";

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

    @ParameterizedTest
    @CsvSource({"false, Queued", "true, Paused"})
    void anOperationThatWaitsToStartDoesNotReadTheNodesAgain(boolean paused, String reason) {
        Tabletop table = new Tabletop("n1");
        table.run(workflow(EXEC));
        table.put(Fixtures.object(Kinds.OPERATION, "second", "paused: " + paused + ", " + workflow(EXEC)))
                .settle();

        Step step =
                new OperationReconciler().reconcile(table.get(Kinds.OPERATION, "second"), table.view.hiding(Kind.NODE));
        assertThat(step.outcome().reason()).isEqualTo(reason);
    }

    @Test
    void theOldestApiServerIsFoundUnderEitherLabel() {
        Tabletop table = new Tabletop("cp1", "n1");
        table.put(Fixtures.node("old", "v1.32.1").withLabels(Map.of("node-role.kubernetes.io/master", "true")))
                .put(Fixtures.apiServer("old", "v1.32.1"));
        assertThat(new ControlPlane(table.view).oldestVersion()).contains(Version.parse("v1.32.1"));
    }

    @Test
    void theOldestOutputMakesRoomBeforeATaskOutgrowsTheServersLimit() {
        int commands = 50;
        String output = "<".repeat(2000);
        Tabletop table = new Tabletop("n1");
        table.run(workflow(String.join(", ", Collections.nCopies(commands, EXEC))));
        for (int i = 0; i < commands; i++) {
            table.agentSucceeds(new Report("fine", output, null, List.of(), false));
        }

        List<TaskStatus.Result> results = TaskStatus.of(table.task("n1")).results();
        assertThat(Json.size(results)).isLessThanOrEqualTo(512 * 1024);
        assertThat(results).hasSize(commands).allMatch(result -> result.verdict() == TaskStatus.Verdict.Succeeded);
        assertThat(results.get(0).output()).isNull();
        assertThat(results.get(commands - 1).output()).isEqualTo(output);
    }

    @Test
    void anUpgradeOfFiveThousandNodesWithLongNamesFitsTheServersLimit() {
        Tabletop table = new Tabletop("cp1");
        IntStream.range(1, 5000).forEach(i -> table.put(Fixtures.node("n%062d".formatted(i), "v1.33.4")));
        table.run("upgrade: {kubernetesVersion: v1.36.0}");

        assertThat(OperationStatus.of(table.operation()).plan().allNodes()).hasSize(5000);
        assertThat(List.of(table.operation(), table.all(Kinds.GROUP).get(0)))
                .allSatisfy(object -> assertThat(Json.size(object.json())).isLessThan(1 << 20));
    }
}
