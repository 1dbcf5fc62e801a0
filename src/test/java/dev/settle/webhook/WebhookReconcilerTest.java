package dev.settle.webhook;

import static dev.settle.testing.TableView.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Transition;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nothing here is sent: the table gives each attempt's result. */
class WebhookReconcilerTest {
    private static final String SPEC = "uri: 'http://127.0.0.1:1/', events: [start-test]";

    private final Table table = new Table();
    private KubeObject hook = Fixtures.webhook("{" + SPEC + "}");

    private Step step() {
        table.view.with(hook);
        return new WebhookReconciler(AddressGuard.LOCAL).reconcile(hook, table.view);
    }

    /** Makes changes until none is left but a request, if that. */
    private Step rest() {
        for (Step step = step(); ; step = step()) {
            if (step.changes().stream().allMatch(Change.Run.class::isInstance)) {
                return step;
            }
            table.make(step.changes());
        }
    }

    private Optional<Send> sending() {
        return rest().changes().stream()
                .map(change -> (Send) ((Change.Run) change).effect())
                .findFirst();
    }

    /** Answers the request that is due, and returns what it was about. */
    private String answer(int status, Duration retryAfter) {
        Send send = sending().orElseThrow();
        table.view.after(
                send, new Effect.Result.Done<>(new Send.Sent(Reply.of(status, retryAfter, ""), send.revision())));
        rest();
        return send.delivery().event().subject().replace("testexecution/run-", "");
    }

    private String answer(int status) {
        return answer(status, Duration.ZERO);
    }

    private static List<Transition> starts(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> Fixtures.test("" + i, "queued", ""))
                .toList();
    }

    private void record(int from, int to) {
        table.view.with(hook);
        table.record(starts(from, to));
    }

    private long secondsUntilNextAttempt() {
        long seconds = 0;
        for (; sending().isEmpty(); seconds++) {
            table.view.at(table.view.now().plusSeconds(1));
        }
        return seconds;
    }

    @Test
    void isSettledAndChangesNothingWithAnEmptyOutbox() {
        assertThat(step())
                .isEqualTo(Step.settled("Subscribed", "sends start-test")
                        .reporting(new WebhookStatus(0, 0, 0, 0, null, null)));
    }

    @Test
    void sendsOneAtATimeInOrderThoughTheFirstFails() {
        record(0, 3);
        assertThat(answer(503)).isEqualTo("0");
        assertThat(rest().outcome())
                .isEqualTo(
                        new Outcome.Working(
                                "Retrying",
                                "3 events are waiting, first start-test for testexecution/run-0; the last attempt failed: HTTP 503"));
        assertThat(sending()).isEmpty();
        table.view.at(START.plusSeconds(1));
        assertThat(List.of(answer(200), answer(200), answer(200))).containsExactly("0", "1", "2");
        assertThat(rest().outcome()).isInstanceOf(Outcome.Settled.class);
        assertThat(rest().status()).isEqualTo(new WebhookStatus(0, 3, 0, 0, START.plusSeconds(1), null));
    }

    @Test
    void backsOffUpToFiveMinutes() {
        record(0, 1);
        List<Long> pauses = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            answer(500);
            pauses.add(secondsUntilNextAttempt());
        }
        assertThat(pauses.subList(0, 9)).startsWith(1L, 2L).isSorted().doesNotHaveDuplicates();
        assertThat(pauses.subList(9, 12)).allSatisfy(pause -> assertThat(pause).isBetween(240L, 300L));
    }

    @Test
    void aNewEventOrProcessCutsBackOffShortButNotRetryAfter() {
        record(0, 1);
        for (int i = 0; i < 8; i++) {
            secondsUntilNextAttempt();
            answer(500);
        }
        table.view.at(table.view.now().plusSeconds(1));
        record(1, 2);
        assertThat(secondsUntilNextAttempt()).isEqualTo(4);
        answer(500);
        table.view.at(table.view.now().plusSeconds(10));
        assertThat(sending()).isEmpty();
        table.view.answering(new Courier.Arrival(), table.view.now());
        answer(429, Duration.ofMinutes(10));
        table.view.at(table.view.now().plusSeconds(1));
        record(2, 3);
        assertThat(secondsUntilNextAttempt()).isEqualTo(599);
    }

    @Test
    void aRejectedEventIsSetAsideAndCanBeReplayed() {
        record(0, 3);
        answer(400);
        assertThat(rest().status()).isEqualTo(new WebhookStatus(2, 0, 1, 0, null, "HTTP 400"));
        table.make(List.of(new Outbox(hook, table.view).finished().get(0).replaying()));
        assertThat(table.waiting(hook)).last().isEqualTo("start-test for testexecution/run-0");
    }

    @Test
    void goneStopsItUntilSomeoneActs() {
        record(0, 2);
        answer(410);
        table.view.at(START.plus(Duration.ofDays(1)));
        assertThat(rest().outcome()).isInstanceOf(Outcome.Blocked.class);
        assertThat(sending()).isEmpty();
        hook = hook.withAnnotations(Map.of(Requests.RETRY, "1"));
        assertThat(answer(200)).isEqualTo("0");
    }

    @Test
    void anEditDuringARequestDoesNotStartASecond() {
        record(0, 1);
        Send before = sending().orElseThrow();
        hook = Fixtures.webhook("{" + SPEC + ", payloadObjectField: text}").withMetadata("generation", 2);
        assertThat(sending()).contains(before);
    }

    @Test
    void aDeliveredTransitionIsNotRecordedAgainEvenOnceItsConfigMapIsGone() {
        record(0, 120);
        IntStream.range(0, 120).forEach(i -> assertThat(answer(200)).isEqualTo("" + i));
        assertThat(table.view.list(Outbox.source(hook)))
                .as("seventy deliveries and the ledger")
                .hasSize(71);
        assertThat(((WebhookStatus) rest().status()).delivered()).isEqualTo(120);
        assertThat(new Recorder().record(starts(0, 120), table.view)).isEmpty();
    }

    @Test
    void aLongBacklogIsScannedOnceASecondAndKeepsItsOrder() {
        record(0, 400);
        assertThat(answer(200)).isEqualTo("0");
        record(400, 401);
        IntStream.range(1, 120).forEach(i -> assertThat(answer(200)).isEqualTo("" + i));
        assertThat(rest().status())
                .as("a scan would have found the late one")
                .isEqualTo(new WebhookStatus(280, 120, 0, 0, START, null));

        table.view.at(START.plusSeconds(1));
        assertThat(rest().status()).isEqualTo(new WebhookStatus(281, 120, 0, 0, START, null));
        assertThat(new Outbox(hook, table.view).finished()).hasSize(Outbox.DELIVERED_KEPT);
        IntStream.range(120, 401).forEach(i -> assertThat(answer(200)).isEqualTo("" + i));
        assertThat(rest().outcome()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void whatAnotherProcessDidToALongBacklogIsSeenAtOnce() {
        record(0, 200);
        sending();
        List<Delivery> waiting = new Outbox(hook, table.view).waiting();
        table.view.without(waiting.get(1).stored().ref());
        assertThat(answer(200)).isEqualTo("0");

        // The next but one was sent, and then replayed.
        table.make(List.of(waiting.get(3).replaying()));
        assertThat(List.of(answer(200), answer(200))).containsExactly("2", "4");
    }

    @Test
    void pastTheLimitTheOldestGoAndAreCounted() {
        record(0, 1);
        answer(503);
        record(1, Outbox.LIMIT + 3);
        assertThat(rest().status()).isEqualTo(new WebhookStatus(Outbox.LIMIT, 0, 0, 3, null, "HTTP 503"));
        assertThat(table.waiting(hook))
                .startsWith("start-test for testexecution/run-0", "start-test for testexecution/run-4");
        assertThat(new Recorder().record(starts(0, 5), table.view)).isEmpty();
    }

    @Test
    void keepsEventsWhileASecretIsMissing() {
        hook = Fixtures.webhook("{" + SPEC + ", signingSecret: {name: keys, key: current}}");
        record(0, 1);
        assertThat(rest().outcome())
                .isEqualTo(
                        new Outcome.Blocked(
                                "MissingReference",
                                "spec.signingSecret: secret/keys is not in namespace team; create it; 1 event is waiting: start-test for testexecution/run-0"));
        table.view.with(Fixtures.secret(Fixtures.NAMESPACE, "keys", "current", "hunter2"));
        assertThat(rest().outcome())
                .isInstanceOf(Outcome.Failed.class)
                .asString()
                .contains("whsec_")
                .doesNotContain("hunter2");
        table.view.with(Fixtures.secret(Fixtures.NAMESPACE, "keys", "current", Fixtures.KEY));
        assertThat(answer(200)).isEqualTo("0");
    }

    @Test
    void saysThatItsTemplateIsMissingOrDisablesIt() {
        hook = Fixtures.webhook("{" + SPEC + ", webhookTemplateRef: {name: base}}");
        assertThat(step().outcome().message())
                .isEqualTo("spec.webhookTemplateRef: webhooktemplate/base is not in namespace team; create it");
        table.view.with(Fixtures.template("{disabled: true}"));
        assertThat(step().outcome().reason()).isEqualTo("Disabled");
    }

    @Test
    void onlyAControllerInAClusterRefusesLoopback() {
        assertThat(new WebhookFeature().served(Map.of(), true)).isEqualTo(new WebhookFeature(AddressGuard.IN_CLUSTER));
        assertThat(new WebhookFeature().served(Map.of(), false)).isEqualTo(new WebhookFeature(AddressGuard.LOCAL));
        assertThat(new WebhookReconciler(AddressGuard.IN_CLUSTER)
                        .reconcile(hook, table.view)
                        .outcome()
                        .reason())
                .isEqualTo("Invalid");
    }

    @Test
    void aSpoiltConfigMapIsSetAside() {
        record(0, 1);
        KubeObject stored = table.view.list(Outbox.source(hook)).get(0);
        table.view.with(stored.with("data", Json.object("event", "{", "progress", "[")));
        assertThat(sending().orElseThrow().run().reply())
                .isEqualTo(Reply.of(Reply.Verdict.REJECTED, stored + " holds no event"));
    }
}
