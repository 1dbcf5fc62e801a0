package dev.settle.operation;

import static dev.settle.operation.Fixtures.object;
import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Report;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a node may be worked on. */
class PacingTest {
    private static final String EXEC = "{exec: {command: [x]}}";
    private static final Report FINE = Report.of("fine");

    @Test
    void concurrencyHoldsWhenManyNodesAreReadyAtOnce() {
        Tabletop table = new Tabletop("n1", "n2", "n3", "n4", "n5");
        table.run("workers: {concurrency: 2}, " + workflow(EXEC));
        for (int left = 5; left > 0; left--) {
            assertThat(table.waitingJobs()).hasSize(Math.min(2, left));
            table.agentSucceeds(FINE);
        }
        assertThat(table.settle()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void onlyNodesOfOneZoneAreWorkedOnTogether() {
        Tabletop table = new Tabletop();
        Map.of("n1", "a", "n2", "b", "n3", "a")
                .forEach(
                        (name, zone) -> table.put(Fixtures.node(name, "v1.33.4").withLabels(Map.of("zone", zone))));
        table.run("workers: {concurrency: 3, topologyKey: zone}, " + workflow(EXEC));
        table.agentSucceeds(FINE);
        assertThat(table.nodesWithTasks()).containsExactly("n1", "n3");
        table.agentSucceeds(FINE);
        assertThat(table.waitingRequest().node()).isEqualTo("n2");
    }

    @Test
    void controlPlaneNodesGoSinglyWhateverTheConcurrency() {
        Tabletop table = new Tabletop("cp1", "cp2", "n1");
        table.run(workflow("concurrency: 3", EXEC));
        assertThat(table.waitingRequest().node()).isEqualTo("cp1");
        table.agentSucceeds(FINE);
        assertThat(table.waitingRequest().node()).isEqualTo("cp2");
    }

    @Test
    void unrelatedTasksShareTheControlPlanesTurn() {
        Tabletop table = new Tabletop("cp1", "cp2");
        Stream.of("cp1", "cp2")
                .forEach(node ->
                        table.put(object(Kinds.TASK, node, "nodeName: " + node + ", commands: [" + EXEC + "]")));
        table.settle();
        assertThat(table.outcome("cp2").reason()).isEqualTo("ControlPlaneBusy");
        table.agentSucceeds(FINE);
        assertThat(table.waitingRequest().node()).isEqualTo("cp2");
    }

    @Test
    void aControlPlaneNodeIsLeftAloneWhileAPeerIsDown() {
        Tabletop table = new Tabletop("cp1", "cp2", "cp3");
        table.setReady("cp2", false);
        table.view.without(Kind.POD.ref("kube-system", "kube-apiserver-cp3"));
        assertThat(table.run(workflow(EXEC)).message()).endsWith("cp1 is left alone while cp2 is not Ready");

        table.setReady("cp2", true);
        assertThat(table.settle().message()).endsWith("kube-apiserver on cp3 is not Ready");
        assertThat(table.waitingJobs()).isEmpty();
        table.put(Fixtures.apiServer("cp3", "v1.33.4")).settle();
        assertThat(table.waitingRequest().node()).isEqualTo("cp1");
    }

    @Test
    void aNodeThatAShimHoldsIsWaitedFor() {
        Tabletop table = new Tabletop("n1");
        Kind shim = new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);
        table.put(object(shim, "spin", ""));
        table.patch(
                table.get(Kind.NODE, "n1"),
                Change.mark(
                                table.get(Kind.NODE, "n1"),
                                Map.of(),
                                Map.of(NodeLock.KEY, NodeLock.heldBy(table.get(shim, "spin"))))
                        .body());

        assertThat(table.run(workflow(EXEC)).message()).endsWith("n1 is locked by shim/spin");
        assertThat(table.waitingJobs()).isEmpty();
    }

    @Test
    void theNextNodeStartsOnlyAfterTheLastHasStayedReady() {
        Tabletop table = new Tabletop("n1", "n2");
        table.run("soak: 5m, " + workflow("{pass: {}}"));
        table.after(Duration.ofMinutes(4));
        table.setReady("n1", false);
        table.after(Duration.ofMinutes(2));
        table.setReady("n1", true);
        table.after(Duration.ofMinutes(4));
        assertThat(table.nodesWithTasks()).containsExactly("n1");
        table.after(Duration.ofMinutes(1));
        assertThat(table.nodesWithTasks()).containsExactly("n1", "n2");
    }

    @Test
    void noNodeStartsOutsideTheWindowButOneThatHasStartedEnds() {
        Tabletop table = new Tabletop("n1", "n2");
        // The table's clock starts on a Thursday, at 01:00 in Berlin.
        String window = "window: {days: [Fri], start: '23:00', end: '01:00', timeZone: Europe/Berlin}, ";
        assertThat(table.run(window + workflow(EXEC + ", {pass: {}}")).message())
                .endsWith("opens at 2026-01-02T22:00:00Z");
        assertThat(table.nodesWithTasks()).isEmpty();

        table.after(Duration.ofHours(47).plusMinutes(59));
        table.after(Duration.ofMinutes(2));
        assertThat(table.agentSucceeds(FINE).message()).endsWith("opens at 2026-01-09T22:00:00Z");
        assertThat(Life.of(table.task("n1")).completed()).isTrue();
        assertThat(table.nodesWithTasks()).containsExactly("n1");
    }

    @Test
    void aSecondOperationWaitsForTheFirstEvenIfThatFails() {
        Tabletop table = new Tabletop("n1", "n2");
        table.put(object(Kinds.OPERATION, "second", workflow(EXEC))).run(workflow(EXEC));
        table.agentSucceeds(FINE);
        assertThat(table.outcome("second").message()).startsWith("waiting for operation/op to finish");

        table.agentEnds(1, "broken");
        assertThat(table.outcome("second")).isInstanceOf(Outcome.Blocked.class);
        table.request(Requests.CANCEL, "given up");
        assertThat(table.waitingRequest().id()).startsWith("second");
    }

    @Test
    void aWaitForAnOperationThatHadNoPlanEndsWhenItsNodesTurnOutToBeOthers() {
        Tabletop table = new Tabletop("n1", "n2", "n3");
        table.run(workflow("nodeNames: [n1]", EXEC));
        table.put(object(Kinds.OPERATION, "second", workflow("nodeNames: [n1, n2]", EXEC)))
                .put(object(Kinds.OPERATION, "third", workflow("nodeNames: [n3]", EXEC)))
                .settle();
        assertThat(table.outcome("third").message()).startsWith("waiting for operation/second to start");

        table.agentSucceeds(FINE);
        assertThat(table.nodesWithTasks()).contains("n3");
    }

    @Test
    void anOperationMadeAfterAFailureMayRepairTheNode() {
        Tabletop table = new Tabletop("n1");
        table.run(workflow("{fail: {}}, " + EXEC));
        table.put(object(Kinds.OPERATION, "repair", workflow(EXEC))).settle();
        assertThat(table.waitingRequest().id()).startsWith("repair");
    }

    @Test
    void aPeerThatStaysDownFailsTheCommandAndFreesTheTurn() {
        Tabletop table = new Tabletop("cp1", "cp2");
        table.setReady("cp2", false);
        table.run(workflow(EXEC));
        assertThat(table.after(Duration.ofMinutes(10))).isInstanceOf(Outcome.Failed.class);
        assertThat(table.all(Kind.LEASE)).isEmpty();
    }
}
