package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SizeIT {
    final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());

    @Test
    void aRunNearEveryLimitStoresItsVerdict() {
        cluster.script(pod -> true, Behaviour.fail(1, "<".repeat(4000)).logging(("<".repeat(999) + "\n").repeat(50)));
        String escaped = "<".repeat(5400);
        ObjectNode request = Json.object(
                "name", escaped,
                "testSuiteName", escaped,
                "runningContext", Map.of("context", escaped),
                "executionLabels", SizeTest.labels(350));
        String test = Scenario.test(
                "large",
                Json.object(
                        "content", Json.object("type", "string", "data", "x".repeat(780_000)),
                        "executionRequest", request));

        Cli.Ran ran = cli.reading(test)
                .run("executor", "run", "-f", Scenario.EXECUTOR, "-f", "-", "--no-logs", "-o", "json")
                .exits(1);

        assertThat(Scenario.verdict(ran.json().at("/items/0/status"))).isEqualTo("failed TestFailed");
        assertThat(Json.size(ran.json().at("/items/0/status"))).isBetween(200 << 10, 512 << 10);
    }

    @Test
    void aHugeNameIsRefusedBeforeAnythingIsStored() {
        cli.run("controller", "install", "--crds-only").exits(0);
        String test = Scenario.test("large", Json.object("executionRequest", Json.object("name", "x".repeat(800_000))));

        assertThat(cli.reading(test)
                        .run("executor", "run", "-f", Scenario.EXECUTOR, "-f", "-")
                        .exits(2)
                        .err())
                .contains("spec.executionRequest.name", "the limit is 32 KiB");
        assertThat(cluster.api().list(Runs.in(cluster.namespace()))).isEmpty();
    }
}
