package dev.settle.operation;

import static dev.settle.operation.Fixtures.object;
import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Report;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A task that drains other nodes than its own. */
class NamedDrainTest {
    private static final String EXEC = "{exec: {command: [x]}}";
    private static final Report FINE = Report.of("fine");

    private final Tabletop table = new Tabletop("cp1", "cp2", "n1", "n2", "n3");

    private static String around(String nodes) {
        return "{kubectlDrain: {nodes: [" + nodes + "]}}, " + EXEC + ", {kubectlUncordon: {nodes: [" + nodes + "]}}";
    }

    private Tabletop task(String name, String node, String commands) {
        return table.put(object(Kinds.TASK, name, "nodeName: " + node + ", commands: [" + commands + "]"));
    }

    private List<String> locked() {
        return table.all(Kind.NODE).stream()
                .filter(node -> node.annotation(NodeLock.KEY).isPresent())
                .map(KubeObject::name)
                .toList();
    }

    @Test
    void aDrainedNodeIsHeldUntilTheTaskEnds() {
        task("first", "n1", around("n2")).settle();
        task("second", "n2", EXEC).settle();
        assertThat(table.outcome("second").message()).endsWith("n2 is locked by runtimetask/first");

        table.agentSucceeds(FINE);
        assertThat(table.waitingRequest().id()).startsWith("second");
        assertThat(locked()).containsExactly("n2");
    }

    @Test
    void tasksThatDrainEachOthersNodesTakeTurns() {
        task("first", "n1", around("n2"));
        task("second", "n2", around("n1")).settle();
        table.agentSucceeds(FINE);
        table.agentSucceeds(FINE);

        assertThat(List.of(table.outcome("first"), table.outcome("second")))
                .hasOnlyElementsOfType(Outcome.Settled.class);
        assertThat(locked()).isEmpty();
    }

    @Test
    void nothingIsHeldWhileOneOfTheNodesIsWaitedFor() {
        task("busy", "n3", EXEC).settle();
        task("waiting", "n1", around("n2, n3")).settle();
        assertThat(locked()).containsExactly("n3");
        assertThat(table.isCordoned("n2")).isFalse();
    }

    @Test
    void drainingAControlPlaneNodeTakesTheControlPlanesTurn() {
        task("first", "n1", around("cp1")).settle();
        task("second", "cp2", EXEC).settle();
        assertThat(table.outcome("second").reason()).isEqualTo("ControlPlaneBusy");

        table.agentSucceeds(FINE);
        assertThat(table.waitingRequest().node()).isEqualTo("cp2");
    }

    @Test
    void aGroupThatDrainsOneNodeForAllItsTasksRunsThemSingly() {
        table.run(workflow("nodeNames: [n1, n2], concurrency: 2", around("n3")));
        assertThat(table.nodesWithTasks()).containsExactly("n1");
        table.agentSucceeds(FINE);
        assertThat(table.isCordoned("n3")).isTrue();
        assertThat(table.agentSucceeds(FINE)).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aFailureGivesUpEveryNodeAndAnAbortUncordonsThem() {
        table.run(workflow("nodeNames: [n1]", around("n2, cp1")));
        assertThat(locked()).containsExactly("cp1", "n1", "n2");
        table.agentEnds(1, "broken");
        assertThat(locked()).isEmpty();
        assertThat(table.all(Kind.LEASE)).isEmpty();

        table.request(Requests.CANCEL, "given up");
        assertThat(List.of(table.isCordoned("cp1"), table.isCordoned("n2"))).containsOnly(false);
    }

    @Test
    void aNodeThatDoesNotExistFailsTheDrain() {
        assertThat(table.run(workflow("nodeNames: [n1]", around("n9"))).message())
                .contains("there is no node n9");
        assertThat(locked()).isEmpty();
    }
}
