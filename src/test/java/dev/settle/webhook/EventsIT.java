package dev.settle.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real work, from its start to the receiver. */
class EventsIT {
    private static final String SYSTEM = TestCluster.SYSTEM_NAMESPACE;
    private static final String OF_ALL_WORK =
            "events: [start-shim, end-shim-success, end-shim-failed, start-operation, end-operation-success,"
                    + " start-benchmark, end-benchmark-failed, start-test, end-test-failed]";

    private final TestCluster cluster = TestCluster.fresh();
    private final Receiver receiver = new Receiver();
    private final Hooks hooks = new Hooks(cluster, receiver);
    private final Cli cli = hooks.cli();

    @AfterEach
    void stop() {
        receiver.close();
    }

    private Cli.Ran apply(String manifest) {
        return cli.reading(manifest).run("apply", "-f", "-");
    }

    private List<String> types() {
        return receiver.accepted().stream().map(Receiver.Request::type).toList();
    }

    @Test
    void oneWebhookHearsOfEveryFeatureFromOneShotRuns() {
        hooks.apply(SYSTEM, OF_ALL_WORK);
        cluster.script(pod -> true, Behaviour.fail(1, "no room"));
        apply(Work.SHIM).exits(1);
        apply(Work.OPERATION).exits(0);
        apply(Work.BENCHMARK).exits(1);
        apply(Work.TEST + "---\n" + Work.RUN).exits(1);
        apply(Work.OPERATION).exits(0);

        assertThat(types())
                .containsExactly(
                        "start-shim",
                        "end-shim-failed",
                        "start-operation",
                        "end-operation-success",
                        "start-benchmark",
                        "end-benchmark-failed",
                        "start-test",
                        "end-test-failed");
        assertThat(receiver.accepted().get(1).json().at("/work/summary").asText())
                .startsWith("Shim spin failed: ")
                .contains("no room");
    }

    @Test
    void deletingAnOperationThatHasEndedIsNoNewStart() {
        hooks.apply(SYSTEM, "events: [start-operation, end-operation]");
        String failing = Work.OPERATION.replace("pass: {}", "fail: {}");
        apply(failing).exits(1);
        cli.reading(failing).run("delete", "-f", "-", "--yes").exits(0);

        assertThat(types()).containsExactly("start-operation", "end-operation");
    }

    @Test
    void aFailureOpensAnAlertAndTheNextPassClosesItOnce() {
        apply(Work.TEST + "---\n" + """
                apiVersion: executor.testkube.io/v1
                kind: Webhook
                metadata: {name: alert}
                spec:
                  uri: '%s?alias={{ .TestExecution.TestName }}&do={{ if eq .Type_ "become-test-up" }}close{{ else }}open{{ end }}'
                  events: [become-test-down, become-test-up]
                  selector: team=web
                """.formatted(receiver.url())).exits(0);
        for (int exit : List.of(0, 1, 1, 0, 0)) {
            cluster.script(pod -> true, exit == 0 ? Behaviour.succeed("") : Behaviour.fail(1, ""));
            cli.run("executor", "run", "smoke").exits(exit);
        }
        assertThat(receiver.requests())
                .map(Receiver.Request::target)
                .containsExactly("/hook?alias=smoke&do=open", "/hook?alias=smoke&do=close");
    }

    @Test
    void aReceiverThatWasDownWhileTheControllerDiedGetsEverythingInOrder() {
        hooks.apply(SYSTEM, OF_ALL_WORK);
        receiver.answer(0);
        Behaviour.Hold running = Behaviour.hold();
        cluster.script(pod -> true, running);
        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            Cli.Running first =
                    proxy.cli(cluster).with("SETTLE_LEASE_SECONDS", 2).start("controller", "serve", "--port", "0");
            apply(Work.TEST).exits(0);
            create(Work.OPERATION, dev.settle.operation.model.Kinds.OPERATION);
            awaitWaiting(2);
            create(Work.RUN, dev.settle.executor.model.Kinds.RUN);
            awaitWaiting(3);
            proxy.cut();
            first.signal().send();
        }
        running.release(Behaviour.outOfMemory());

        Cli.Running second = cli.start("controller", "serve", "--port", "0");
        try {
            awaitWaiting(4);
            receiver.answer(200);
            assertThat(receiver.awaitAccepted(4)).allMatch(request -> request.isSignedWith(Fixtures.KEY));
            awaitWaiting(0);
        } finally {
            assertThat(second.interrupt().err()).doesNotContain(Hooks.TOKEN);
        }
        assertThat(types())
                .containsExactly("start-operation", "end-operation-success", "start-test", "end-test-failed");
        assertThat(receiver.accepted()
                        .get(3)
                        .json()
                        .at("/testExecution/executionResult/errorMessage")
                        .asText())
                .contains("OOMKilled");
    }

    private void create(String manifest, Kind kind) {
        KubeObject object = new KubeObject(
                kind, (ObjectNode) Manifests.parse(manifest, "work").get(0).json());
        cluster.api().create(kind.namespaced() ? object.withMetadata("namespace", cluster.namespace()) : object);
    }

    private void awaitWaiting(int count) {
        cluster.awaitObject(
                Hooks.ref(SYSTEM), webhook -> webhook.at("/status/waiting").asInt() == count);
    }

    @Test
    void runsSideBySideShareOneOutbox() {
        hooks.apply(cluster.namespace(), "events: [start-test, end-test]");
        apply(Work.TEST).exits(0);
        cluster.script(pod -> true, Behaviour.succeed(""));
        Stream.generate(() -> cli.start("executor", "run", "smoke"))
                .limit(3)
                .toList()
                .forEach(run -> run.await().exits(0));
        cli.run("webhook", "replay", "hook").exits(0);

        assertThat(receiver.accepted().stream()
                        .collect(Collectors.groupingBy(
                                request -> request.json().path("resourceId"),
                                Collectors.mapping(Receiver.Request::type, Collectors.toList()))))
                .hasSize(3)
                .allSatisfy((run, types) -> assertThat(types).containsExactly("start-test", "end-test"));
    }

    @Test
    void aReceiverThatRefusesChangesNoExitCode() {
        hooks.apply(SYSTEM, OF_ALL_WORK);
        receiver.answer(410);
        assertThat(apply(Work.OPERATION).exits(0).err())
                .contains("webhook/hook: 2 events are waiting, first start-operation for operation/nothing");
    }

    @Test
    void withNoWebhookARunAsksForOneListAndOneWatch() {
        cli.run("controller", "install", "--crds-only").exits(0);
        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            proxy.cli(cluster).reading(Work.OPERATION).run("apply", "-f", "-").exits(0);
            assertThat(proxy.requests())
                    .filteredOn(request -> request.path().contains("webhook"))
                    .hasSizeBetween(1, 2);
        }
    }

    @Test
    void aUserWhoMayNotSeeWebhooksStillRunsTests() {
        hooks.apply(SYSTEM, OF_ALL_WORK);
        apply(Work.TEST).exits(0);
        cluster.script(pod -> true, Behaviour.succeed(""));
        Path limited = cluster.limitedUser(
                List.of(
                        TestCluster.rule(",batch,coordination.k8s.io,tests.testkube.io", "*", "*"),
                        TestCluster.rule("executor.testkube.io", "executors,executors/status", "*")),
                List.of());
        cli.with("KUBECONFIG", limited).run("executor", "run", "smoke").exits(0);
        assertThat(receiver.requests()).isEmpty();
    }
}
