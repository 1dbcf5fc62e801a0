package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ExecutorFaultsIT {
    /** It makes every write that a run can: a ConfigMap, a Secret, a Job, its Test's status, and the Job's deletion. */
    private static final String TEST = Scenario.test("smoke", """
            content: {type: string, data: ls}
            executionRequest:
              variables: {KEY: {type: secret, value: hunter2}}
              jobTemplate: 'spec: {template: {spec: {containers: [{name: proxy, image: p}]}}}'
            """);

    @TestFactory
    Stream<DynamicTest> aFailingTestWithASidecarRunsOnceAndKeepsItsVerdict() {
        return FaultHarness.check(1, () -> new FaultHarness.Scenario() {
            @Override
            public List<Object> prepare(TestCluster cluster) {
                Cli.in(cluster.environment())
                        .reading(TEST)
                        .run("apply", "-f", Scenario.EXECUTOR, "-f", "-")
                        .exits(0);
                cluster.script((pod, container) -> container.equals("proxy")
                        ? Behaviour.hold()
                        : Behaviour.fail(3, "").logging("key hunter2\n"));
                return List.of("executor", "run", "smoke", "--run-id", "a");
            }

            @Override
            public Object endState(TestCluster cluster) {
                KubeObject run = cluster.get(Kinds.RUN.ref(cluster.namespace(), "smoke-a"));
                assertThat(Runs.executionOf(run).output()).isEqualTo("key ***");
                assertThat(cluster.api().list(Source.of(Kind.JOB).in(cluster.namespace())))
                        .isEmpty();
                assertThat(cluster.get(Kinds.TEST.ref(cluster.namespace(), "smoke"))
                                .text("/status/latestExecution/status"))
                        .isEqualTo("failed");
                return List.of(
                        Runs.executionOf(run).number(),
                        Scenario.verdict(run.at("/status")),
                        run.text("/status/previousStatus"));
            }
        });
    }
}
