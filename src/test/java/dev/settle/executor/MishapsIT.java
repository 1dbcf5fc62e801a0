package dev.settle.executor;

import static dev.settle.executor.Scenario.EXAMPLES;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs for which something around them is missing or is taken away. */
class MishapsIT {
    final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());

    @Test
    void someOfACommandsRunsDoNotAnswerForAll() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        Cli reading = cli.reading(Scenario.test("a", "{}") + Scenario.test("b", "{}"));
        Object[] whole = {"executor", "run", "-f", "-", "-f", Scenario.EXECUTOR, "--run-id", "b42"};
        reading.run(whole).exits(0);
        cluster.api().delete(stored(Kinds.RUN).get(1), false);

        assertThat(cli.run("executor", "run", "--run-id", "b42").exits(2).err()).contains("only 1 of the 2 runs");
        reading.run(whole).exits(0);
        cli.run("executor", "run", "--run-id", "b42").exits(0);
    }

    @Test
    void outputIsNotKeptOnceItsSecretIsGone() {
        KubeObject secret = cluster.api()
                .create(KubeObject.of(
                        Kind.SECRET.ref(cluster.namespace(), "keys"), "stringData", Map.of("key", "hunter2")));
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Cli.Running running =
                cli.start("executor", "run", "smoke", "-f", EXAMPLES, "--secret-variable", "KEY=keys/key");
        running.awaitSaying("running as job/");
        cluster.api().delete(secret, false);
        hold.release(Behaviour.succeed("").logging("hunter2\n"));

        assertThat(running.await().exits(0).out()).doesNotContain("hunter2");
        assertThat(stored(Kinds.RUN).get(0).at("/status").toString())
                .contains("not kept")
                .doesNotContain("hunter2");
    }

    @Test
    void aWebhookThatCannotBeReadIsWarnedOfAndCostsTheOthersNothing() {
        try (Scenario heard = new Scenario()) {
            String templated = Scenario.document(
                            "executor.testkube.io/v1",
                            "WebhookTemplate",
                            "base",
                            Samples.yaml("{uri: 'http://receiver.invalid', events: [end-shim]}"))
                    + Scenario.document(
                            "executor.testkube.io/v1",
                            "Webhook",
                            "based",
                            Samples.yaml("webhookTemplateRef: {name: base}"));
            cli.reading(heard.webhook() + templated)
                    .run("apply", "-f", "-", "-f", EXAMPLES)
                    .exits(0);
            cluster.script(pod -> true, Behaviour.succeed(""));
            Path user = cluster.limitedUser(
                    List.of(
                            rule("tests.testkube.io", "*", "*"),
                            rule("executor.testkube.io", "executors,executors/status,webhooks,webhooks/status", "*"),
                            rule("batch,coordination.k8s.io", "jobs,leases", "*"),
                            rule("", "pods,pods/log,configmaps", "*")),
                    List.of());

            assertThat(cli.with("KUBECONFIG", user)
                            .run("executor", "run", "smoke")
                            .exits(0)
                            .err())
                    .containsOnlyOnce("its WebhookTemplate may not be read");
            assertThat(heard.eventsOf("smoke")).containsExactly("start-test", "end-test-success");
        }
    }

    @Test
    void thoseThatWaitAreCancelledBeforeTheOneTheyWaitFor() {
        cluster.script(pod -> true, Behaviour.hold());
        Cli.Running running = cli.reading(Scenario.test("a", "{}") + Scenario.test("b", "{}"))
                .start("executor", "run", "-f", "-", "-f", Scenario.EXECUTOR, "--parallel", "1", "--run-id", "b43");
        running.awaitSaying("running as job/");
        TestCluster.eventually()
                .untilAsserted(() -> assertThat(stored(Kinds.RUN)).anyMatch(run -> !Runs.isQueued(run)));

        assertThat(cli.run("executor", "cancel", "--all").exits(0).out()).containsSubsequence("b-b43", "a-b43");

        running.await().exits(1);
        assertThat(cluster.jobsCreated()).hasSize(1);
    }

    private List<KubeObject> stored(Kind kind) {
        return cluster.api().list(Source.of(kind).in(cluster.namespace()));
    }
}
