package dev.settle.operation;

import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.KubeObject;
import dev.settle.job.Jobs;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.node.Nodes;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import org.junit.jupiter.api.Test;

class RequestsIT extends Sandboxed {
    private static final String DRAINED = workflow(
            WORKER_1, "{kubectlDrain: {}}, {exec: {command: [one]}}, {exec: {command: [two]}}, {kubectlUncordon: {}}");

    @Test
    void controlledWaitsForEachApprovalOrAsks() {
        String spec = "executionMode: Controlled, "
                + workflow(WORKER_1, "{exec: {command: [one]}}, {exec: {command: [two]}}, {exec: {command: [three]}}");
        assertThat(apply(spec).exits(3).err()).contains("settle operation approve op");
        assertThat(ranOn("worker-1")).isEmpty();

        cli.answering("n").run("operation", "approve", "op").exits(3);
        assertThat(ranOn("worker-1")).containsExactly("one");
        assertThat(cli.answering("y").run("operation", "resume").exits(0).err())
                .contains("Approve worker-1: command 3/3 (exec) [three]?");
        assertThat(ranOn("worker-1")).containsExactly("one", "two", "three");
    }

    @Test
    void aPauseStopsTheRunAfterItsCommand() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Cli.Running running = start(DRAINED);
        running.awaitSaying("(exec): running");
        operation("pause op").exits(0);
        cluster.awaitObject(
                Kinds.TASK.ref("", "op-01-g-worker-1"), task -> Life.of(task).paused());
        hold.release();

        running.await().exits(3);
        assertThat(ranOn("worker-1")).containsExactly("one");
        operation("resume op").exits(0);
        assertNodesAreFree();
    }

    @Test
    void resumeAlsoEndsAPauseInTheSpec() {
        apply("paused: true, " + workflow("{pass: {}}")).exits(3);
        operation("resume op").exits(0);
    }

    @Test
    void aFailureIsShownAndWaitsForRetryOrSkip() {
        cluster.script(pod -> true, Behaviour.fail(1, "`one` exited with code 9\ndisk full"));
        assertThat(apply(DRAINED).exits(1).err())
                .contains("worker-1: command 2/4 (exec) failed", "code 9", "disk full");
        assertThat(operation("status op").exits(0).out())
                .contains("2. exec: Failed: `one` exited with code 9", "> disk full", "3. exec: not started");
        apply(DRAINED).exits(1);
        assertThat(cluster.jobsCreated()).hasSize(1);

        operation("skip op --node worker-2").exits(2);
        operation("skip op").exits(1);
        cluster.clearScripts();
        assertThat(operation("retry op").exits(0).out()).contains("failed commands skipped: 1");
        assertThat(ranOn("worker-1")).containsExactly("two");
        assertNodesAreFree();
    }

    @Test
    void skipsThatAreOnlyRecordedAddUp() {
        apply(workflow("nodeFilter: Tail, concurrency: 2", "{fail: {}}")).exits(1);
        operation("skip --node worker-1 --no-wait").exits(0);
        operation("skip --node worker-2 --no-wait").exits(0);
        assertThat(operation("resume").exits(0).out()).contains("failed commands skipped: 2");
    }

    @Test
    void anAbortReportsVersionsAndIsFinal() {
        cluster.script(pod -> true, Behaviour.fail(1, "broken"));
        apply(DRAINED).exits(1);
        assertThat(Nodes.isCordoned(node("worker-1"))).isTrue();

        assertThat(operation("abort op").exits(0).out())
                .contains("aborted; " + Nodes.version(node("worker-1")).orElseThrow() + " on worker-1");
        assertNodesAreFree();
        operation("retry op").exits(2);
    }

    @Test
    void deletingAFailedOperationUndoesItsCordon() {
        cluster.script(pod -> true, Behaviour.fail(1, "broken"));
        apply(DRAINED).exits(1);
        cli.reading(manifest(DRAINED)).run("delete", "-f", "-").exits(0);

        assertThat(cluster.api().get(OP)).isEmpty();
        assertNodesAreFree();
    }

    @Test
    void deletingAnOperationThatWaitsForApprovalFreesItsNode() {
        apply("executionMode: Controlled, " + DRAINED).exits(3);
        operation("approve").exits(3);
        cli.reading(manifest(DRAINED)).run("delete", "-f", "-").exits(0);
        assertNodesAreFree();
    }

    @Test
    void aBudgetHoldsTheDrainUntilItsDeadlineAndThenUntilItAllowsOne() {
        KubeObject pod = cluster.api().create(Fixtures.pod(cluster.namespace(), "web", "worker-1", ""));
        KubeObject budget = cluster.api().create(Fixtures.budget(cluster.namespace(), "keep", "web", 0));
        cluster.awaitObject(pod.ref(), running -> running.is("Ready"));
        assertThat(apply("drain: {force: true, timeout: 1s}, " + DRAINED)
                        .exits(1)
                        .err())
                .contains("pod " + cluster.namespace() + "/web is held by disruption budget " + cluster.namespace()
                        + "/keep");

        apply("drain: {force: true}, " + DRAINED).exits(1);
        Cli.Running retry = cli.start("operation", "retry", "op");
        retry.awaitSaying("allows no disruption now");
        assertThat(cluster.get(pod.ref()).terminating()).isFalse();
        cluster.api()
                .patch(
                        budget.ref(),
                        "status",
                        Fixtures.yaml(
                                "{status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1, expectedPods: 2}}"));

        retry.await().exits(0);
        assertThat(cluster.api().get(pod.ref())).isEmpty();
    }

    @Test
    void anImageThatCannotBePulledIsTheStatedCause() {
        cluster.script(pod -> true, Behaviour.waiting("ErrImageNeverPull", "not on this node"));
        assertThat(operation("apply --upgrade " + nextMinor()).exits(1).err())
                .contains("(preflight) failed", "ErrImageNeverPull");
        assertThat(cluster.api().list(Jobs.in(TestCluster.SYSTEM_NAMESPACE))).isEmpty();
    }
}
