package dev.settle.webhook;

import static dev.settle.webhook.Fixtures.shim;
import static dev.settle.webhook.Fixtures.test;
import static dev.settle.webhook.Fixtures.webhook;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.Transition.Phase;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.spec.Kinds;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecorderTest {
    private static final String EVERYTHING = "{events: [start-test, end-test-failed, become-test-down, start-shim]}";
    private static final Transition STARTED = test("1", "queued", "");

    private final Table table = new Table();

    private List<Change> changesFor(Transition transition) {
        return new Recorder().record(List.of(transition), table.view);
    }

    @Test
    void recordsEachSubscriptionInOrderAndOnce() {
        KubeObject hook = webhook(EVERYTHING);
        table.view.with(hook);
        table.record(STARTED, test("1", "failed", "passed"));
        assertThat(table.waiting(hook))
                .containsExactly(
                        "start-test for testexecution/run-1",
                        "end-test-failed for testexecution/run-1",
                        "become-test-down for testexecution/run-1");
        assertThat(new Outbox(hook, table.view).waiting()).map(Delivery::id).doesNotHaveDuplicates();
        assertThat(changesFor(STARTED)).isEmpty();
    }

    @Test
    void onlyTheSystemNamespaceHearsOfOthersAndOfClusterScopedWork() {
        KubeObject own = webhook(EVERYTHING);
        KubeObject other = webhook("other", "hook", EVERYTHING);
        KubeObject system = webhook("settle-system", "hook", EVERYTHING);
        table.view.with(own, other, system);
        table.record(STARTED, shim(Phase.STARTED));
        assertThat(table.waiting(own)).containsExactly("start-test for testexecution/run-1");
        assertThat(table.waiting(other)).isEmpty();
        assertThat(table.waiting(system))
                .containsExactly("start-test for testexecution/run-1", "start-shim for shim/spin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            events: [start-test], selector: team=web                 → 1
            events: [start-test], selector: 'team in (web,ops),!slow' → 1
            events: [start-test], selector: team!=web                → 0
            events: [start-test], selector: 'team in web'            → 0
            events: [start-test], disabled: true                     → 0
            events: [become-test-up, become-test-down, end-test]     → 0
            webhookTemplateRef: {name: base}                         → 1
            events: [start-test], webhookTemplateRef: {name: none}   → 0
            events: [start-test], payloadTemplate: '{{ broken'       → 1
            """)
    void recordsWhatTheSpecAsksFor(String spec, int count) {
        table.view.with(webhook("{" + spec + "}"), Fixtures.template("{events: [start-test]}"));
        assertThat(changesFor(STARTED)).hasSize(count);
    }

    @Test
    void webhooksThatShareASelectorEachFireOnTheirOwnTransition() {
        KubeObject open = webhook(Fixtures.NAMESPACE, "open", "{events: [become-test-down], selector: team=web}");
        KubeObject close = webhook(Fixtures.NAMESPACE, "close", "{events: [become-test-up], selector: team=web}");
        table.view.with(open, close);
        table.record(
                test("1", "passed", ""),
                test("2", "failed", "passed"),
                test("3", "failed", "failed"),
                test("4", "passed", "failed"));
        assertThat(table.waiting(open)).containsExactly("become-test-down for testexecution/run-2");
        assertThat(table.waiting(close)).containsExactly("become-test-up for testexecution/run-4");
    }

    @Test
    void aWebhookThatIsMadeAgainHasOnlyItsNewEvents() {
        table.view.with(webhook("{events: [start-test]}"));
        table.record(STARTED);
        KubeObject again = webhook("{events: [end-test]}").withMetadata("uid", "another");
        table.view.with(again);
        table.record(test("2", "queued", ""), test("2", "passed", ""));
        assertThat(table.waiting(again)).containsExactly("end-test for testexecution/run-2");
    }

    @Test
    void aMutedRunIsNotRecorded() {
        table.view.with(webhook(EVERYTHING));
        KubeObject muted = STARTED.object()
                .with(
                        "status",
                        STARTED.object().at("/status").<ObjectNode>deepCopy().put("disableWebhooks", true));
        assertThat(changesFor(new Transition("1", "executor", Phase.STARTED, muted, "", "", STARTED.time())))
                .isEmpty();
    }

    @Test
    void recordsNothingWhereItMayNotLookOrTheCrdIsAnothers() {
        for (Kind kind : List.of(Kinds.WEBHOOK, Kind.CONFIG_MAP)) {
            assertThat(new Recorder()
                            .record(
                                    List.of(STARTED),
                                    new Table().view.with(webhook(EVERYTHING)).hiding(kind)))
                    .isEmpty();
        }
        table.view.with(webhook(EVERYTHING).with("status", Json.object()));
        assertThat(changesFor(STARTED)).isEmpty();
    }

    @Test
    void saysWhatItMayNotRecord() {
        Query.Served served = new Query.Served(Kinds.WEBHOOK.group(), "v1", "Webhook");
        table.view.with(webhook(EVERYTHING));
        assertThat(omissions()).isEmpty();

        table.view.hiding(Kind.CONFIG_MAP);
        assertThat(omissions()).singleElement().asString().contains("webhook/hook", "ConfigMaps may not be listed");
        table.view.hiding(Kinds.WEBHOOK).answering(served, Optional.of(Kinds.WEBHOOK));
        assertThat(omissions())
                .singleElement()
                .asString()
                .endsWith("may not be listed in namespace " + Fixtures.NAMESPACE);
        table.view.answering(served, Optional.empty());
        assertThat(omissions()).isEmpty();
    }

    @Test
    void anOutboxThatNothingEmptiesStopsGrowing() {
        KubeObject hook = webhook(EVERYTHING);
        table.view.with(hook);
        table.record(IntStream.range(0, Outbox.UNTENDED)
                .mapToObj(i -> test("r" + i, "queued", ""))
                .toList());
        assertThat(table.waiting(hook)).hasSize(Outbox.UNTENDED);
        assertThat(changesFor(STARTED)).isEmpty();
        assertThat(omissions()).singleElement().asString().contains("10000 already wait");
    }

    private List<String> omissions() {
        return new Recorder().omissions(List.of(STARTED), table.view);
    }
}
