package dev.settle.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.engine.Settings;
import dev.settle.reconcile.engine.Snapshot;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import dev.settle.webhook.spec.Kinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands and the outbox, on a real API server. */
class WebhookIT {
    private static final String SYSTEM = TestCluster.SYSTEM_NAMESPACE;
    private static final String STARTS = "events: [start-test]";

    private final TestCluster cluster = TestCluster.fresh();
    private final Receiver receiver = new Receiver();
    private final Hooks hooks = new Hooks(cluster, receiver);
    private final Cli cli = hooks.cli();

    @AfterEach
    void stop() {
        receiver.close();
    }

    /** As a process does that dies before it sends anything. Returns how many were new. */
    private int record(int from, int to) {
        List<Transition> starts = IntStream.range(from, to)
                .mapToObj(i -> Fixtures.test("" + i, "queued", ""))
                .toList();
        List<Change> creates = new Recorder()
                .record(starts, Snapshot.of(cluster.api(), Settings.of(SYSTEM, Optional.empty()))).stream()
                        .flatMap(sequence -> ((Change.InOrder) sequence).changes().stream())
                        .toList();
        creates.forEach(create -> cluster.api().create(((Change.Create) create).object()));
        return creates.size();
    }

    private Cli.Ran webhook(String... args) {
        return cli.run(Stream.concat(Stream.of("-n", SYSTEM, "webhook"), Stream.of(args))
                .toArray());
    }

    private List<String> acceptedRuns() {
        return receiver.accepted().stream()
                .map(request -> request.json().path("resourceId").asText())
                .toList();
    }

    @Test
    void aSettledWebhookIsReadyAndIsNotWrittenToAgain() {
        KubeObject first = hooks.apply(SYSTEM, STARTS);
        assertThat(first.is("Ready")).isTrue();
        assertThat(hooks.apply(SYSTEM, STARTS).resourceVersion()).isEqualTo(first.resourceVersion());
        assertThat(cluster.api().list(Source.of(Kind.CONFIG_MAP).in(SYSTEM).managed()))
                .isEmpty();
        assertThat(receiver.requests()).isEmpty();
    }

    @Test
    void aLongBacklogGoesOutOnceInOrderAndLeavesABoundedHistory() {
        hooks.apply(SYSTEM, STARTS);
        record(0, 110);
        webhook("replay", "hook").exits(0);

        assertThat(acceptedRuns())
                .isEqualTo(IntStream.range(0, 110).mapToObj(String::valueOf).toList());
        assertThat(receiver.accepted()).allMatch(request -> request.isSignedWith(Fixtures.KEY));
        assertThat(cluster.get(Hooks.ref(SYSTEM)).at("/status/delivered").asInt())
                .isEqualTo(110);
        assertThat(webhook("deliveries", "-o", "name").exits(0).out().lines()).hasSize(60);
        assertThat(record(0, 110)).isZero();
    }

    @Test
    void aDeadReceiverLeavesItReadyAndTheRunSaysWhatWaits() {
        hooks.apply(SYSTEM, STARTS);
        record(0, 2);
        receiver.answer(503, Map.of(), "down; you sent " + Hooks.TOKEN);

        Cli.Ran applied = cli.reading(hooks.manifest(SYSTEM, STARTS))
                .run("apply", "-f", "-")
                .exits(0);
        assertThat(applied.err())
                .contains(
                        "webhook/hook: 2 events are waiting, first start-test for testexecution/run-0; the last attempt failed: HTTP 503");
        KubeObject stored = cluster.get(Hooks.ref(SYSTEM));
        assertThat(stored.is("Ready")).isTrue();
        assertThat(stored.is("Reconciling")).isFalse();
        assertThat(receiver.requests())
                .hasSizeBetween(1, 6)
                .map(Receiver.Request::id)
                .containsOnly(receiver.requests().get(0).id());
        for (Kind kind : List.of(Kinds.WEBHOOK, Kind.EVENT, Kind.CONFIG_MAP)) {
            assertThat(Json.text(Json.array(cluster.api().list(Source.of(kind).in(SYSTEM)))))
                    .doesNotContain(Hooks.TOKEN, receiver.url());
        }

        receiver.answer(200);
        webhook("replay", "hook").exits(0);
        assertThat(acceptedRuns()).containsExactly("0", "1");
    }

    @Test
    void rejectedEventsAreListedAndReplayedWithTheSameIdOnceTheWebhookIsMended() {
        hooks.apply(SYSTEM, STARTS);
        record(0, 2);
        receiver.answer(400);
        webhook("replay", "hook").exits(1);
        assertThat(webhook("deliveries", "--state", "failed")
                        .exits(0)
                        .out()
                        .lines()
                        .skip(1))
                .hasSize(2)
                .allMatch(line ->
                        line.matches("hook +\\w{16} +start-test +testexecution/run-\\d +Failed +1 +\\w+ +HTTP 400"));

        receiver.answer(200);
        hooks.apply(SYSTEM, STARTS + ", payloadTemplate: '{\"resourceId\": \"mended {{ .ResourceId }}\"}'");
        assertThat(webhook("replay", "hook", "--failed", "--dry-run")
                        .exits(0)
                        .out()
                        .lines())
                .hasSize(3);
        assertThat(receiver.accepted()).isEmpty();
        JsonNode replayed =
                webhook("replay", "hook", "--failed", "-o", "json").exits(0).json();
        assertThat(replayed.findValuesAsText("state")).containsExactly("Delivered", "Delivered");
        assertThat(acceptedRuns()).containsExactly("mended 0", "mended 1");
        assertThat(receiver.accepted().get(0).id())
                .isEqualTo(receiver.requests().get(0).id());

        webhook("replay", "hook", receiver.accepted().get(1).id()).exits(0);
        assertThat(acceptedRuns()).endsWith("mended 1", "mended 1");
        assertThat(webhook("replay", "hook", "nope").exits(2).err()).contains("no delivery with the id \"nope\"");
    }

    @Test
    void aMissingSecretIsNamed() {
        String webhook = Json.yaml(Fixtures.object(
                Kinds.WEBHOOK,
                SYSTEM,
                "hook",
                "{uri: '" + receiver.url() + "', " + STARTS + ", signingSecret: {name: keys, key: k}}"));
        assertThat(cli.reading(webhook).run("apply", "-f", "-").exits(3).err())
                .contains("secret/keys is not in namespace settle-system");
        assertThat(cluster.get(Hooks.ref(SYSTEM)).is("Ready")).isFalse();
    }

    @Test
    void testSendsASampleAndKeepsSecretsOffTheTerminal() {
        hooks.apply(SYSTEM, "events: [start-test, end-shim-failed]");
        assertThat(webhook("test", "hook", "--dry-run").exits(0).out()).startsWith("POST [secret:url/url]\n");
        assertThat(receiver.requests()).isEmpty();

        assertThat(webhook("test", "hook", "--event", "end-shim-failed")
                        .exits(0)
                        .out())
                .contains("HTTP 200");
        assertThat(receiver.accepted().get(0).type()).isEqualTo("end-shim-failed");
        assertThat(receiver.accepted().get(0).isSignedWith(Fixtures.KEY)).isTrue();

        receiver.answer(403, Map.of(), "not for " + receiver.url() + "?token=" + Hooks.TOKEN);
        assertThat(webhook("test", "hook").exits(1).err())
                .contains("HTTP 403", "not for [secret]")
                .doesNotContain(Hooks.TOKEN);
        assertThat(webhook("test", "hook", "--event", "end-test").exits(2).err())
                .contains("it sends start-test, end-shim-failed");
        assertThat(webhook("deliveries").exits(0).err()).contains("No deliveries found");
    }

    @Test
    void theExamplesWork() {
        cluster.api().create(Fixtures.secret(SYSTEM, "slack", "url", receiver.url()));
        cluster.api().create(Fixtures.secret(cluster.namespace(), "signing", "key", Fixtures.KEY));
        cli.run("apply", "-f", "examples/webhook").exits(0);
        webhook("test", "slack").exits(0);
        assertThat(receiver.accepted().get(0).json().path("text").asText()).startsWith("Shim sample failed: ");

        Ref tests = Kinds.WEBHOOK.ref(cluster.namespace(), "web-tests");
        cluster.api()
                .patch(
                        tests,
                        "",
                        Json.object("spec", Map.of("config", Map.of("collector", Map.of("value", receiver.url())))));
        cli.run("webhook", "test", "web-tests").exits(0);
        assertThat(receiver.accepted().get(1).target()).isEqualTo("/hook?team=web");
        assertThat(receiver.accepted().get(1).isSignedWith(Fixtures.KEY)).isTrue();
    }
}
