package dev.settle.operation;

import static dev.settle.operation.Fixtures.object;
import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Phase;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.TaskStatus;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pausing, approving, retrying, skipping, aborting and deleting. */
class ControlTest {
    private static final String EXEC = "{exec: {command: [x]}}";
    private static final String DRAINED_EXEC = "{kubectlDrain: {}}, " + EXEC + ", {kubectlUncordon: {}}";
    private static final Report FINE = Report.of("fine");

    private final Tabletop table = new Tabletop("n1");

    private TaskStatus task() {
        return TaskStatus.of(table.task("n1"));
    }

    @Test
    void aPauseLetsTheCommandEndAndEachKindSaysSoOnce() {
        table.run(workflow(EXEC + ", {pass: {}}"));
        assertThat(table.request(Controls.PAUSED, "true")).isInstanceOf(Outcome.Working.class);
        assertThat(table.agentSucceeds(FINE).reason()).isEqualTo("Paused");
        assertThat(task().commandProgress()).isEqualTo("2/2");
        assertThat(task().phase()).isEqualTo(Phase.Paused);
        assertThat(table.events)
                .containsExactlyInAnyOrder(
                        "OperationPaused", "RuntimeTaskGroupPaused", "RuntimeTaskPaused", "CommandCompleted");

        table.events.clear();
        assertThat(table.request(Controls.PAUSED, "false")).isInstanceOf(Outcome.Settled.class);
        assertThat(table.events)
                .containsExactlyInAnyOrder(
                        "OperationRestarted", "RuntimeTaskGroupRestarted", "RuntimeTaskRestarted", "CommandCompleted");
    }

    @Test
    void anOperationThatIsPausedInItsSpecMakesNothing() {
        assertThat(table.run("paused: true, " + workflow(EXEC)).reason()).isEqualTo("Paused");
        assertThat(table.all(Kinds.GROUP)).isEmpty();

        table.patch(table.operation(), "{spec: {paused: false}}");
        table.settle();
        assertThat(table.waitingJobs()).hasSize(1);
    }

    @Test
    void anApprovalIsForOneStep() {
        assertThat(table.run("executionMode: Controlled, " + workflow("{pass: {}}, " + EXEC))
                        .reason())
                .isEqualTo("AwaitingApproval");
        assertThat(task().results()).isEmpty();

        Outcome second = table.request(Controls.APPROVE, TaskStatus.stepId(table.task("n1")));
        assertThat(second.message()).startsWith("n1: command 2/2 (exec) [x] awaits approval");
        assertThat(task().paused()).isTrue();
        assertThat(table.waitingJobs()).isEmpty();

        table.request(Controls.APPROVE, TaskStatus.stepId(table.task("n1")));
        assertThat(table.agentSucceeds(FINE)).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aFailedCommandRunsAgainOnceForEachRequest() {
        table.run(workflow(EXEC));
        String first = table.waitingRequest().id();
        table.agentEnds(1, "`x` exited with code 7\nlast words");
        table.after(Duration.ofDays(1));
        assertThat(table.waitingJobs()).isEmpty();
        assertThat(task().results())
                .containsExactly(
                        new TaskStatus.Result(TaskStatus.Verdict.Failed, "`x` exited with code 7", 7, "last words"));
        assertThat(table.events).containsExactly("CommandError");

        table.request(Requests.RETRY, "1");
        assertThat(table.waitingRequest().id()).isNotEqualTo(first);
        assertThat(table.agentEnds(1, "again")).isInstanceOf(Outcome.Failed.class);
        assertThat(table.waitingJobs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RetryFailedCommand | {fail: {}}                       | TaskErrorRetry | 1/1 | Failed
            SkipFailedCommand  | {fail: {}}, {wait: {seconds: 9}} | TaskErrorSkip  | 2/2 | Running
            SkipFailedCommand  | {fail: {}}                       | TaskErrorSkip  | 1/1 | Succeeded
            """)
    void recoveryModeActsOnceAndIsCleared(String mode, String commands, String event, String progress, Phase phase) {
        table.run(workflow(commands));
        table.patch(table.task("n1"), "{spec: {recoveryMode: " + mode + "}}");
        table.settle();

        assertThat(table.events).containsOnlyOnce(event);
        assertThat(task().commandProgress()).isEqualTo(progress);
        assertThat(task().phase()).isEqualTo(phase);
        assertThat(TaskSpec.of(table.task("n1")).recoveryMode()).isNull();
    }

    @Test
    void aSkipPassesOneFailureAndTheNextStepStillNeedsApproval() {
        table.run("executionMode: Controlled, " + workflow("{fail: {}}, {fail: {}}"));
        table.request(Controls.APPROVE, TaskStatus.stepId(table.task("n1")));
        assertThat(table.request(Controls.SKIP, TaskStatus.stepId(table.task("n1")))
                        .reason())
                .isEqualTo("AwaitingApproval");
        assertThat(table.request(Controls.APPROVE, Controls.EVERY_STEP)).isInstanceOf(Outcome.Failed.class);
        assertThat(table.request(Controls.SKIP, TaskStatus.stepId(table.task("n1")))
                        .message())
                .endsWith("failed commands skipped: 2");
    }

    @Test
    void aDeletedFailedTaskStartsOver() {
        table.run(workflow(EXEC));
        table.agentEnds(1, "broken");
        table.view.without(table.task("n1").ref());
        table.settle();
        assertThat(table.agentSucceeds(FINE)).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aBadIndexIsReported() {
        table.run(workflow("{wait: {seconds: 9}}"));
        table.patch(table.task("n1"), "{status: {currentCommand: 5}}");
        table.settle();
        assertThat(task().errorReason()).isEqualTo("IndexOutOfRange");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAbortEndsAfterTheCommandAndLeavesOnlyUnhealthyNodesCordoned(boolean healthy) {
        table.run(workflow(DRAINED_EXEC.replace(EXEC, EXEC + ", " + EXEC)));
        assertThat(table.request(Requests.CANCEL, "no")).isInstanceOf(Outcome.Working.class);
        table.setReady("n1", healthy);

        Outcome outcome = table.agentSucceeds(FINE);
        assertThat(outcome.message())
                .isEqualTo("aborted; v1.33.4 on n1" + (healthy ? "" : "; left cordoned because n1 is not Ready"));
        assertThat(table.isCordoned("n1")).isEqualTo(!healthy);
        assertThat(table.get(Kind.NODE, "n1").annotation(NodeLock.KEY)).isEmpty();

        table.patch(
                table.operation(),
                Json.object("metadata", Map.of("annotations", Map.of(Requests.CANCEL, Json.REMOVE))));
        assertThat(table.request(Requests.RETRY, "1")).isEqualTo(outcome);
        assertThat(table.waitingJobs()).isEmpty();
    }

    @Test
    void aTaskWithNoOwnerCanBeAbortedToo() {
        table.put(object(Kinds.TASK, "op", "nodeName: n1, commands: [{kubectlDrain: {}}, {wait: {seconds: 9}}]"))
                .settle();
        table.patch(table.get(Kinds.TASK, "op"), "{metadata: {annotations: {settle.dev/cancel: x}}}");

        assertThat(table.settle().reason()).isEqualTo(Life.ABORTED);
        assertThat(table.get(Kind.NODE, "n1").annotations()).isEmpty();
    }

    @Test
    void deletionWaitsForTheCommandAndUndoesTheCordon() {
        table.run(workflow(DRAINED_EXEC));
        table.patch(table.operation(), "{metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}");
        assertThat(table.settle().message()).isEqualTo("waiting for the command on n1 to end");
        assertThat(OperationStatus.of(table.operation()).phase()).isEqualTo(Phase.Deleted);

        table.agentEnds(1, "broken");
        assertThat(table.all(Kinds.OPERATION)).isEmpty();
        assertThat(table.isCordoned("n1")).isFalse();
        assertThat(table.waitingJobs()).isEmpty();
    }

    @Test
    void aDryRunChecksOnTheNodeAndTouchesNothing() {
        table.put(Fixtures.pod("ml", "web", "n1", "ReplicaSet"));
        KubeObject before = table.get(Kind.NODE, "n1");
        table.run("executionMode: DryRun, " + workflow(DRAINED_EXEC));

        assertThat(table.waitingRequest().dryRun()).isTrue();
        assertThat(table.agentSucceeds(FINE).reason()).isEqualTo("DryRun");
        assertThat(table.get(Kind.NODE, "n1").json()).isEqualTo(before.json());
        assertThat(table.evicted).isEmpty();
    }

    @Test
    void aDryRunFailsOnWhatWouldBlock() {
        table.put(Fixtures.pod("ml", "web", "n1", "ReplicaSet")).put(Fixtures.budget("ml", "keep", "web", 0));
        assertThat(table.run("executionMode: DryRun, " + workflow(DRAINED_EXEC)).message())
                .contains("would be blocked", "ml/keep");
    }

    @Test
    void aDeletionThatTookTheTasksFirstLeavesABusyNodeCordoned() {
        table.run(workflow(DRAINED_EXEC));
        table.patch(table.operation(), "{metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}");
        table.view.without(table.task("n1").ref()).without(Kinds.GROUP.ref("", "op-01-g"));
        table.settle();

        assertThat(table.all(Kinds.OPERATION)).isEmpty();
        assertThat(table.isCordoned("n1")).isTrue();
    }

    @Test
    void aGroupThatLostItsOwnerDoesNotRunUnasked() {
        table.run("executionMode: Controlled, " + workflow(EXEC));
        table.view.without(table.operation().ref());
        table.patch(table.get(Kinds.GROUP, "op-01-g"), "{metadata: {ownerReferences: null}}");
        table.settle();

        assertThat(table.outcome("op-01-g").reason()).isEqualTo("Orphaned");
        assertThat(table.all(Kind.JOB)).isEmpty();
    }

    @Test
    void aCommandThatNeverReachedItsNodeIsNotBegunByAnAbort() {
        table.run(workflow(EXEC));
        table.view.without(table.waitingJobs().get(0).ref());
        table.request(Requests.CANCEL, "no");

        assertThat(table.waitingRequest().attachOnly()).isTrue();
        assertThat(table.agentSucceeds(Report.NOT_BEGUN).reason()).isEqualTo(Life.ABORTED);
        assertThat(task().results()).isEmpty();
    }

    @Test
    void aCommandThatWasLaunchedLongAgoPassesTheGatesAgain() {
        table.run(workflow(EXEC));
        table.view.without(table.waitingJobs().get(0).ref());
        table.after(Duration.ofHours(1));
        assertThat(table.waitingRequest().attachOnly()).isTrue();

        table.agentSucceeds(Report.NOT_BEGUN);
        assertThat(table.waitingRequest().attachOnly()).isFalse();
    }

    @Test
    void aNodeWhoseCommandMayStillRunStaysLockedAndCordoned() {
        table.run(workflow(DRAINED_EXEC));
        while (!table.waitingJobs().isEmpty()) {
            table.agentEnds(137, "");
        }
        assertThat(table.get(Kind.NODE, "n1").annotation(NodeLock.KEY)).isPresent();

        assertThat(table.request(Requests.CANCEL, "no").message()).endsWith("a command may still run on n1");
        assertThat(table.get(Kind.NODE, "n1").annotation(NodeLock.KEY)).isEmpty();
    }
}
