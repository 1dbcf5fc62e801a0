package dev.settle.cli;

import static dev.settle.shim.Shims.URL;
import static dev.settle.shim.Shims.file;
import static dev.settle.shim.Shims.shim;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.operation.model.Kinds;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.shim.Shims;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every command that reconciles has in common, shown with a Shim. */
class OneShotIT {
    private final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());
    private final KubeObject everywhere = shim(URL, "nodeSelector", Map.of());
    private final Path manifest = file(everywhere);
    private final Ref settings = Kind.CONFIG_MAP.ref(cluster.namespace(), "settings");
    private final Behaviour.Hold hold = Behaviour.hold();

    @BeforeEach
    void prepare() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        cli.run("controller", "install", "--crds-only").exits(0);
    }

    @Test
    void aPlanWritesNothingAndItsExitCodeShowsDrift() {
        try (FaultyProxy proxy = proxy()) {
            assertThat(proxy.cli(cluster)
                            .run("plan", "-f", manifest, "--exit-code")
                            .exits(5)
                            .out())
                    .contains("shim/demo-v2: create", "create runtimeclass/demo", "worker-1: install");
            assertThat(proxy.cli(cluster)
                            .run("apply", "-f", manifest, "--dry-run=server", "-o", "json")
                            .exits(0)
                            .json()
                            .path("changes")
                            .asBoolean())
                    .isTrue();
            assertThat(proxy.requests()).noneMatch(FaultyProxy.Seen::isWrite);
        }
        cli.run("apply", "-f", manifest).exits(0);
        cli.run("plan", "-f", manifest, "--exit-code").exits(0);
        cli.with("SETTLE_AGENT_IMAGE", "example.test/other:2")
                .run("plan", "-f", manifest, "--exit-code")
                .exits(0);

        cluster.api().delete(cluster.get(Kind.RUNTIME_CLASS.ref("", "demo")), false);
        cli.run("plan", "-f", manifest, "--exit-code").exits(5);
    }

    @Test
    void aFirstRunPlansAndCreatesTheMissingCrd() {
        cluster.deleteCrds();
        assertThat(cli.run("status").exits(0).err()).contains("No managed objects");
        assertThat(cli.run("plan", "-f", manifest).exits(0).out())
                .contains("shims.runtime.spinkube.dev: create", "worker-2: install");
        cli.run("apply", "-f", manifest).exits(0);
    }

    @Test
    void badInputNamesFileAndLineAndWritesNothing() {
        try (FaultyProxy proxy = proxy()) {
            Cli.Ran ran = proxy.cli(cluster)
                    .reading(Json.yaml(everywhere).replace("\"recreate\"", "recreat"))
                    .run("apply", "-f", "-")
                    .exits(2);
            assertThat(ran.err())
                    .containsPattern("stdin.?:\\d+: spec.rolloutStrategy.type")
                    .contains("recreate");
            assertThat(proxy.requests()).isEmpty();
        }
    }

    @Test
    void otherObjectsAreAppliedFirstAndOneThatIsRefusedStopsThemAll() {
        String good = Json.yaml(KubeObject.of(settings, "data", Map.of("a", "b"))) + "---\n" + Json.yaml(everywhere);
        String bad = "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, dta: {}}\n";
        assertThat(cli.reading(good + bad).run("apply", "-f", "-").exits(2).err())
                .contains("secret/s was refused", "dta");
        assertThat(cluster.api().get(settings)).isEmpty();
        assertThat(cluster.api().get(Shims.REF)).isEmpty();

        cli.reading(good).run("apply", "-f", "-").exits(0);
        assertThat(cluster.get(settings).text("/data/a")).isEqualTo("b");
        cli.reading(good).run("plan", "-f", "-", "--exit-code").exits(0);

        cli.reading(good).run("delete", "-f", "-").exits(0);
        assertThat(cluster.api().get(settings)).isEmpty();
        assertThat(cli.reading(good).run("delete", "-f", "-").exits(0).err()).contains("is not there");
    }

    @Test
    void withoutAnAgentImageNothingIsChanged() {
        try (FaultyProxy proxy = proxy()) {
            assertThat(proxy.cli(cluster)
                            .with("SETTLE_AGENT_IMAGE", null)
                            .run("apply", "-f", manifest)
                            .exits(2)
                            .err())
                    .contains("--agent-image");
        }
        assertThat(cluster.api().get(Shims.REF)).isEmpty();
    }

    @Test
    void aKeyboardIsAskedBeforeAnyRestart() {
        try (FaultyProxy proxy = proxy()) {
            Cli cautious = proxy.cli(cluster).answering("n");
            assertThat(cautious.run("apply", "-f", manifest).exits(3).err())
                    .contains("Context: proxied", "worker-1: install", "Go ahead");
            assertThat(cluster.api().get(Shims.REF)).isEmpty();

            assertThat(cautious.run("apply", "-f", manifest, "--yes").exits(0).err())
                    .doesNotContain("Go ahead");
            cautious.run("apply", "-f", manifest).exits(0);
            cautious.run("delete", "-f", manifest).exits(3);
            cautious.answering("y").run("delete", "-f", manifest).exits(0);
        }
    }

    @Test
    void aMissingPermissionIsNamedBeforeAnyChange() {
        Path user = cluster.limitedUser(
                List.of(),
                List.of(rule("*", "*", "get,list,watch"), rule("runtime.spinkube.dev", "shims", "create,patch")));
        assertThat(cli.run("apply", "-f", manifest, "--kubeconfig", user)
                        .exits(4)
                        .err())
                .contains("create jobs.batch in namespace settle-system", "patch nodes");
        assertThat(cluster.api().get(Shims.REF)).isEmpty();
    }

    @Test
    void aFollowerDoesNotWaitForEverOnAControllerThatIsNotThere() {
        cluster.api()
                .create(KubeObject.of(
                        Kind.LEASE.ref(TestCluster.SYSTEM_NAMESPACE, "settle-leader"),
                        "spec",
                        Map.of("holderIdentity", "dead")));
        Path user = cluster.limitedUser(
                List.of(),
                List.of(rule("*", "*", "get,list,watch"), rule("runtime.spinkube.dev", "shims", "create,patch")));
        assertThat(cli.with("SETTLE_LEASE_SECONDS", 1)
                        .run("apply", "-f", manifest, "--kubeconfig", user)
                        .exits(4)
                        .err())
                .contains("has not picked it up");
    }

    @Test
    void aRunThatAnotherControllerFinishedDoesNotAnswerForANewSpec() {
        Ref ref = Kinds.OPERATION.ref("", "old");
        cluster.api()
                .create(KubeObject.of(ref, "spec", Json.object("upgrade", Map.of("kubernetesVersion", "v1.33.0"))));
        cluster.api().patch(ref, "status", Json.object("status", Map.of("completionTime", "2022-01-01T00:00:00Z")));
        Path newer = file(KubeObject.of(ref, "spec", Json.object("upgrade", Map.of("kubernetesVersion", "v1.35.0"))));
        assertThat(cli.run("apply", "-f", newer).exits(2).err()).contains("--rerun");
    }

    @Test
    void anInterruptReleasesTheLeaseAndTheSameCommandCarriesOn() {
        Cli.Running first = startAndHold(cli);
        KubeObject midway = cluster.get(Shims.REF);
        StatusRules.check(midway);
        assertThat(midway.is("Reconciling")).isTrue();

        assertThat(first.interrupt().exits(3).err()).contains("Run the same command again");
        assertThat(leases()).isEmpty();
        assertThat(cli.run("apply", "-f", manifest, "--timeout", "1s").exits(3).err())
                .contains("timed out");

        hold.release(Behaviour.succeed(""));
        cli.run("apply", "-f", manifest).exits(0);
        assertThat(cluster.jobsCreated()).hasSize(3);
    }

    @Test
    void aSecondRunFollowsTheFirstToTheSameEnd() {
        Cli.Running first = startAndHold(cli);
        Cli.Running second = cli.start("apply", "-f", manifest);
        second.awaitSaying("is driven by one-shot@");

        hold.release(Behaviour.fail(1, "broken"));

        assertThat(second.await().exits(1).out())
                .isEqualTo(first.await().exits(1).out());
        assertThat(cluster.jobsCreated()).hasSize(3);
    }

    @Test
    void aRunTakesOverFromOneThatDied() {
        try (FaultyProxy proxy = proxy()) {
            Cli.Running first = startAndHold(proxy.cli(cluster).with("SETTLE_LEASE_SECONDS", 2));
            proxy.cut();
            hold.release(Behaviour.succeed(""));
            cli.with("SETTLE_LEASE_SECONDS", 5).run("apply", "-f", manifest).exits(0);
            first.interrupt();
        }
        assertThat(cluster.jobsCreated()).hasSize(3);
        assertThat(leases()).isEmpty();
    }

    @Test
    void anObjectThatIsDeletedMeanwhileIsNotASuccess() {
        Cli.Running run = startAndHold(cli);
        cluster.api().delete(cluster.get(Shims.REF), false);
        hold.release(Behaviour.succeed(""));
        assertThat(run.await().exits(1).err()).contains("deleted before it settled");
    }

    @Test
    void statusTellsAnOldResultFromACurrentOne() {
        Cli.Ran applied = cli.run("apply", "-f", manifest, "-o", "json").exits(0);
        assertThat(applied.json().at("/items/0/status/nodesReady").asInt()).isEqualTo(3);
        assertThat(cli.run("status").exits(0).out()).containsPattern("shim/demo-v2 +Settled +Provisioned");
        assertThat(cli.run("-n", "default", "status", "-o", "name").out())
                .isEqualTo("shim.runtime.spinkube.dev/demo-v2\n");
        assertThat(cli.run("status", "-l", "team=none", "-o", "json").json().path("items"))
                .isEmpty();

        cluster.api().patch(Shims.REF, "", Json.object("spec", Json.object("installDir", "/srv")));
        assertThat(cli.run("status", "-A").out()).containsPattern("shim/demo-v2 +Pending");
    }

    @Test
    void aTerminalGetsBarsThatFitAndNoColorHolds() {
        cluster.script(TestCluster.onNode("worker-2"), hold);
        Cli.Running run = cli.onTerminal(50).with("NO_COLOR", "1").start("apply", "-f", manifest);
        run.awaitSaying("█");
        String said = run.interrupt().err();
        assertThat(said).doesNotContain("[32m");
        assertThat(said.replaceAll("\u001b\\[\\d*[A-Z]", "").lines().filter(line -> line.contains("░")))
                .allMatch(line -> line.length() < 50);
    }

    private Cli.Running startAndHold(Cli through) {
        cluster.script(pod -> true, hold);
        Cli.Running run = through.start("apply", "-f", manifest);
        TestCluster.eventually()
                .until(() -> cluster.api()
                                .list(Source.of(Kind.POD).in(TestCluster.SYSTEM_NAMESPACE))
                                .size()
                        == 3);
        return run;
    }

    /** Those of objects; the control plane's turn is part of the work and outlives a process. */
    private List<KubeObject> leases() {
        return cluster.api().list(Source.of(Kind.LEASE).managed());
    }

    private FaultyProxy proxy() {
        return new FaultyProxy(cluster.api().connection(), Fault.NONE);
    }
}
