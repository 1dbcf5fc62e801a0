package dev.settle.executor;

import static dev.settle.executor.Samples.CONTAINER;
import static dev.settle.testing.TableView.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Standing;
import dev.settle.executor.verdict.Mask;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestExecutionReconcilerTest {
    @Test
    void storesWhatItWillDoBeforeItCreatesAnything() {
        Stage stage = new Stage(CONTAINER, "{variablesFile: a, executionLabels: {team: web}, disableWebhooks: true}");

        Step first = stage.pass();
        Step second = stage.pass();

        assertThat(first.outcome()).isInstanceOf(Outcome.Working.class);
        assertThat(first.changes()).isEmpty();
        assertThat(stage.status().latestExecution().path("labels")).isEqualTo(Json.object("team", "web"));
        assertThat(stage.status().disableWebhooks()).isTrue();
        assertThat(described(second))
                .singleElement()
                .asString()
                .matches("create configmap/.*, then create job/" + stage.id);
    }

    @Test
    void doesNotCreateAgainWhatACrashLeft() {
        Stage stage = new Stage(CONTAINER, "{variablesFile: a}");
        stage.pass();
        stage.pass();
        stage.view.without(stage.job.ref());

        assertThat(described(stage.pass())).containsExactly("create job/" + stage.id);
    }

    @Test
    void waitsAMomentForAMissingTestAndThenFails() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.view.without(Samples.test("{}").ref());

        assertThat(stage.verdict()).isEqualTo("queued null");
        assertThat(stage.verdict()).isEqualTo("queued null");
        stage.view.at(START.plusSeconds(10));
        assertThat(stage.verdict()).isEqualTo("failed TestNotFound");
    }

    @Test
    void aRunThatIsHopelessOrCancelledFromTheStartIsStillAnnouncedFirst() {
        Stage hopeless = new Stage("{types: [sh/test]}", "{}");
        Stage cancelled = new Stage(CONTAINER, "{}");
        cancelled.run = cancelled.run.withAnnotations(Map.of(Requests.CANCEL, "interrupted"));

        assertThat(hopeless.pass().outcome()).isInstanceOf(Outcome.Working.class);
        assertThat(hopeless.verdict()).isEqualTo("failed Invalid");
        assertThat(cancelled.pass().outcome()).isInstanceOf(Outcome.Working.class);
        assertThat(cancelled.verdict()).isEqualTo("aborted Cancelled");
        assertThat(cancelled.job).isNull();
    }

    @Test
    void aRefusedJobFailsTheRunButAFullQuotaDoesNot() {
        Stage stage = new Stage(CONTAINER, "{negativeTest: true}");
        stage.pass();

        stage.view.refusing(Kind.JOB.ref("ci", stage.id), "exceeded quota: jobs");
        assertThat(new TestExecutionReconciler()
                        .reconcile(stage.run, stage.view)
                        .outcome()
                        .reason())
                .isEqualTo("QuotaExceeded");
        stage.view.refusing(Kind.JOB.ref("ci", stage.id), "denied by policy");
        assertThat(stage.verdict()).isEqualTo("failed Refused");
    }

    @Test
    void aSidecarIsStoppedOnlyOnceTheVerdictIsStored() {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.pod(
                "{phase: Running, containerStatuses: [{name: MAIN, state: {terminated: {exitCode: 0}}}, {name: proxy, state: {running: {}}}]}",
                "",
                Mask.NONE);

        Step judged = stage.pass();
        Step cleared = stage.pass();

        assertThat(judged.changes()).isEmpty();
        assertThat(judged.durable()).isTrue();
        assertThat(described(cleared)).containsExactly("delete job/" + stage.id);
        assertThat(cleared.outcome()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aJobThatEndedStaysUntilItsTemplatesTimeToLive() {
        Stage kept = Stage.running(CONTAINER, "{}");
        Stage expiring = Stage.running(CONTAINER, "{jobTemplate: 'spec: {ttlSecondsAfterFinished: 0}'}");
        for (Stage stage : List.of(kept, expiring)) {
            stage.exits(0, "");
            assertThat(stage.pass().changes()).isEmpty();
        }

        assertThat(kept.pass().changes()).isEmpty();
        assertThat(((Change.Patch) expiring.pass().changes().get(0))
                        .body()
                        .at("/spec/ttlSecondsAfterFinished")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void cancellingStopsARunningTestAndKeepsItsOutputButChangesNoVerdict() {
        Stage running = Stage.running(CONTAINER, "{}");
        Stage ended = Stage.running(CONTAINER, "{}");
        running.pod("{phase: Running, containerStatuses: [{name: MAIN, state: {running: {}}}]}", "so far", Mask.NONE);
        ended.exits(0, "");
        List.of(running, ended)
                .forEach(stage -> stage.run = stage.run.withAnnotations(Map.of(Requests.CANCEL, "enough")));

        assertThat(running.verdict()).isEqualTo("aborted Cancelled");
        assertThat(running.status().execution().output()).isEqualTo("so far");
        assertThat(described(running.pass())).containsExactly("delete job/" + running.id);
        assertThat(ended.verdict()).isEqualTo("passed Passed");
    }

    @Test
    void aDeletedJobEndsTheRunAndIsNotCreatedAgain() {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.view.with(Samples.test("{}")).without(stage.job.ref());

        assertThat(stage.verdict()).isEqualTo("aborted JobDeleted");
        assertThat(described(stage.pass())).containsExactly("update test/smoke");
    }

    @Test
    void aCompleteJobWaitsAMomentForItsPod() {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.jobHas("Complete", "");

        assertThat(stage.verdict()).isEqualTo("running null");
        stage.view.at(START.plusSeconds(3));
        assertThat(stage.verdict()).isEqualTo("passed Passed");
    }

    @Test
    void anOldPassDoesNotAnswerAChangedSpec() {
        Stage during = Stage.running(CONTAINER, "{}");
        Stage after = Stage.running(CONTAINER, "{}");
        after.exits(0, "");
        after.pass();
        List.of(during, after).forEach(stage -> stage.run = stage.run.withMetadata("generation", 2));

        assertThat(during.verdict()).isEqualTo("aborted SpecChanged");
        assertThat(after.pass().outcome()).isInstanceOf(Outcome.Blocked.class);
    }

    @Test
    void aRunThatIsBeingDeletedNeitherStartsNorEnds() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.run = stage.run.withMetadata("deletionTimestamp", START);

        assertThat(stage.pass().outcome()).isInstanceOf(Outcome.Blocked.class);
        assertThat(stage.pass().changes()).isEmpty();
    }

    @Test
    void aRunThatTestkubeMadeIsNotMadeAgain() {
        Stage stage = new Stage(CONTAINER, "{}");
        KubeObject run = stage.run;

        stage.run = run.with(
                "status",
                Samples.yaml("{generation: 1, latestExecution: {id: old, executionResult: {status: passed}}}"));
        assertThat(stage.pass().outcome()).isInstanceOf(Outcome.Settled.class);
        stage.run = run.with(
                "status",
                Samples.yaml("{generation: 1, latestExecution: {id: old, executionResult: {status: running}}}"));
        assertThat(stage.verdict()).isEqualTo("aborted Abandoned");
        assertThat(stage.job).isNull();
    }

    @Test
    void waitsForTheRunThatItComesAfter() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.run = stage.run.with("spec", Samples.yaml("{test: {name: smoke}, after: earlier}"));
        stage.view.with(Samples.run("earlier", "{}"));
        stage.pass();

        assertThat(stage.pass().outcome().reason()).isEqualTo("Queued");
        stage.view.with(finished("earlier", "smoke", 1, "failed", START));
        assertThat(described(stage.pass())).containsExactly("create job/" + stage.id);
    }

    @Test
    void aWaitingRunThatIsCancelledDoesNotLetTheNextOneJumpTheLane() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.run = stage.run.with("spec", Samples.yaml("{test: {name: smoke}, after: second}"));
        stage.view.with(
                finished("second", "b", 1, "aborted", START)
                        .with("spec", Samples.yaml("{test: {name: b}, after: first}")),
                Samples.run("first", "{}"));
        stage.pass();

        assertThat(stage.pass().outcome().message()).isEqualTo("waiting for testexecution/first to end");
        stage.view.with(finished("first", "a", 1, "passed", START));
        assertThat(described(stage.pass())).containsExactly("create job/" + stage.id);
    }

    @Test
    void eachNamespaceHasItsOwnLanes() {
        List<KubeObject> runs = List.of(
                Samples.run("a", "{}"),
                Samples.run("b", "{}").withMetadata("namespace", "other"),
                Samples.run("c", "{}"));

        assertThat(Runs.inLanes(runs, 1)).map(run -> run.text("/spec/after")).containsExactly("", "", "a");
    }

    @Test
    void takesItsNumberAndThePreviousVerdictFromEarlierRuns() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.view.with(
                finished("a", "smoke", 6, "passed", START.minusSeconds(30)),
                finished("b", "smoke", 5, "timeout", START.minusSeconds(20)),
                finished("c", "smoke", 7, "simulated", START.minusSeconds(10)),
                finished("d", "other", 90, "failed", START),
                Samples.run("e-unnumbered", "{}"));

        stage.pass();

        assertThat(stage.status().latestExecution().path("name").asText()).isEqualTo("smoke-9");
        assertThat(stage.status().previousStatus()).isEqualTo(Standing.TIMEOUT);
    }

    @Test
    void aLaterRunThatWasStoredFirstDoesNotMoveItsNumber() {
        Stage stage = new Stage(CONTAINER, "{}");
        stage.view.with(finished("second", "smoke", 2, "running", START), Samples.run("third", "{}"));

        stage.pass();

        assertThat(stage.status().execution().number()).isEqualTo(1);
    }

    @Test
    void carriesOnFromTheTestsOwnStatusAndHasNoPreviousVerdictWithoutOne() {
        Stage first = new Stage(CONTAINER, "{}");
        Stage migrated = new Stage(CONTAINER, "{}");
        migrated.view.with(
                Samples.test("{}").with("status", Samples.yaml("latestExecution: {number: 41, status: failed}")));
        first.pass();
        migrated.pass();

        assertThat(Json.tree(first.status()).has("previousStatus")).isFalse();
        assertThat(migrated.status().execution().number()).isEqualTo(42);
        assertThat(migrated.status().previousStatus()).isEqualTo(Standing.FAILED);
    }

    @Test
    void leavesALaterRunInTheTestsStatus() {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.view.with(Samples.test("{}")
                .with(
                        "status",
                        Json.object("latestExecution", Json.object("id", "later", "startTime", START.plusSeconds(1)))));
        stage.exits(0, "");

        assertThat(stage.pass().outcome()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void startingDeletesOldRunsOfTheTestBeyondTen() {
        Stage stage = new Stage(CONTAINER, "{}");
        IntStream.range(0, 12)
                .forEach(
                        i -> stage.view.with(finished("old-" + i, "smoke", i, "passed", START.minusSeconds(3600 - i))));
        stage.view.with(finished("named", "smoke", 1, "passed", Instant.EPOCH).withMetadata("labels", Map.of()));
        stage.pass();

        assertThat(described(stage.pass()))
                .containsExactlyInAnyOrder(
                        "create job/" + stage.id, "delete testexecution/old-0", "delete testexecution/old-1");
    }

    @Test
    void aNamespaceKeepsAThousandRunsAndAnyThatJustEnded() {
        List<Past> runs = IntStream.range(0, 1003)
                .mapToObj(i -> Retention.in("ci")
                        .fields()
                        .trim(finished("run-" + i, "test-" + i, 1, "passed", START.plusMillis(1000L * i))))
                .map(Past::of)
                .toList();

        assertThat(Retention.surplus(runs, START.plusSeconds(7200)))
                .extracting(KubeObject::name)
                .containsExactly("run-2", "run-1", "run-0");
        assertThat(Retention.surplus(runs, START.plusSeconds(599))).isEmpty();
    }

    private static KubeObject finished(String name, String test, int number, String standing, Instant end) {
        return Samples.object(Kinds.RUN, name, Json.object("test", Json.object("name", test)))
                .withLabels(Map.of(Runs.RUN_ID, "x"))
                .with(
                        "status",
                        Json.object(
                                "conditions", List.of(Json.object("type", "Complete", "status", "True")),
                                "latestExecution",
                                        Json.object(
                                                "number", number,
                                                "endTime", end,
                                                "executionResult", Json.object("status", standing))));
    }

    private static List<String> described(Step step) {
        return step.changes().stream().map(Change::describe).toList();
    }
}
