package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManyTestsIT {
    private static final int TESTS = 30;

    final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());

    @Test
    void eachTestCostsAFixedNumberOfRequestsAndNoListOrWatchOfItsOwn() {
        cli.run("controller", "install", "--crds-only").exits(0);
        cluster.script(pod -> true, Behaviour.succeed("").logging("ok\n"));
        String tests = IntStream.range(0, TESTS)
                .mapToObj(i -> Scenario.test("t" + i, "content: {type: string, data: ls}"))
                .collect(Collectors.joining());

        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            Cli.Ran ran = proxy.cli(cluster)
                    .reading(tests)
                    .run("executor", "run", "-f", Scenario.EXECUTOR, "-f", "-")
                    .exits(0);

            assertThat(ran.out().lines().filter(line -> line.endsWith(" | ok")))
                    .hasSize(TESTS)
                    .doesNotHaveDuplicates();
            List<FaultyProxy.Seen> work = proxy.requests().stream()
                    .filter(request -> !request.isLease())
                    .toList();
            assertThat(work).hasSizeLessThan(20 * TESTS + 60);
            assertThat(work)
                    .filteredOn(request -> !request.isWrite()
                            && request.path().matches(".*/(pods|jobs|tests|executors|testexecutions)(\\?.*)?"))
                    .hasSizeBetween(1, 20);
        }
    }

    @Test
    void manyStoredObjectsAreComparedFromOneList() {
        String tests = IntStream.range(0, TESTS)
                .mapToObj(i -> Scenario.test("t" + i, "content: {type: string, data: ls " + i + "}"))
                .collect(Collectors.joining());
        cli.reading(tests).run("apply", "-f", Scenario.EXECUTOR, "-f", "-").exits(0);

        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            String edited = tests.replace("ls 7", "pwd") + Scenario.test("new", "content: {type: string, data: ls}");
            String plan = proxy.cli(cluster)
                    .reading(edited)
                    .run("plan", "-f", "-", "--exit-code")
                    .exits(5)
                    .out();

            assertThat(plan.lines().filter(line -> line.matches(".*: (create|update)")))
                    .map(line -> line.replaceFirst(" in namespace [^:]*", ""))
                    .containsExactly("test/t7: update", "test/new: create");
            assertThat(proxy.requests())
                    .noneMatch(request -> !request.isWrite() && request.path().contains("/tests/"));
        }
    }

    @Test
    void aPipelinesRoleIsEnoughToRunTestsInLanes() {
        cli.run("controller", "install", "--crds-only").exits(0);
        String role = cli.run("controller", "manifests", "--ci-role", "-n", cluster.namespace())
                .exits(0)
                .out();
        cli.reading(role).run("apply", "-f", "-").exits(0);
        Cli pipeline = cli.with("KUBECONFIG", cluster.kubeconfigFor(cluster.namespace(), "settle-ci"));
        TestCluster.eventually().until(() -> pipeline.run("executor", "list").exit() == 0);

        pipeline.run("executor", "run", "-f", Scenario.EXAMPLES, "--parallel", 1)
                .exits(0);

        assertThat(cluster.jobsCreated()).hasSize(2);
    }

    @Test
    void theControllerRunsTestExecutionsOfOneTestSideBySide() {
        cli.run("apply", "-f", Scenario.EXAMPLES).exits(0);
        cluster.script(pod -> true, Behaviour.succeed(""));
        List<KubeObject> runs = IntStream.range(0, 5)
                .mapToObj(i -> KubeObject.of(
                        Kinds.RUN.ref(cluster.namespace(), "run-" + i),
                        "spec",
                        Json.object("test", Json.object("name", "smoke"))))
                .map(cluster.api()::create)
                .toList();

        Cli.Running controller = cli.start("controller", "serve", "--port=0", "--controllers", "executor");
        try {
            runs.forEach(run -> StatusRules.check(cluster.awaitObject(run.ref(), found -> found.is("Complete"))));
        } finally {
            controller.interrupt();
        }

        assertThat(cluster.api().list(Source.of(Kinds.RUN)))
                .map(run -> Runs.executionOf(run).number())
                .doesNotHaveDuplicates();
        assertThat(cluster.get(Kinds.TEST.ref(cluster.namespace(), "smoke")).text("/status/latestExecution/status"))
                .isEqualTo("passed");
        assertThat(cluster.jobsCreated()).hasSize(5);
    }
}
