package dev.settle.queue;

import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.node;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.NodeRow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeResourceSyncTest extends BenchCase {
    private final KubeObject one = node("n1", "cpu: 8");

    @Test
    void finishedPodsHoldNothing() throws IOException {
        KubeObject finished = exited(pod("any", "n1", "cpu: 1"), 0, 2);
        for (int i = 0; i < 405; i++) {
            bench.with(
                    i < 400
                            ? finished.withMetadata("name", "p" + i).withMetadata("uid", "p" + i)
                            : pod("p" + i, "n1", "cpu: 1"));
        }

        assertThat(squeezed(bench.with(one).sync().report("nodes").out())).contains("n1 Ready 5/8 (62%) 5/110 (4%)");
    }

    @Test
    void podsThatAreLeavingLostOrRequestNothingStillCount() throws IOException {
        bench.with(
                        one,
                        pod("leaving", "n1", "cpu: 1").withMetadata("deletionTimestamp", minute(0)),
                        status(pod("lost", "n1", "cpu: 2"), "phase: Unknown"))
                .with(pod("modest", "n1", ""), pod("unplaced", "", "cpu: 4"))
                .sync();

        assertThat(bench.archive.nodes().get(0).used()).hasToString("3 cpu, 3 pods");
    }

    @Test
    void aTotalIsShownWithItsParts() throws IOException {
        bench.with(one, object(Kind.POD, "mixed", "spec: {nodeName: n1, " + PodRequestsTest.VECTOR + "}"))
                .sync();

        assertThat(squeezed(bench.report("nodes", "n1").out()))
                .contains(
                        "n1 team mixed pending 1300m cpu containers: 750m cpu; sidecars: 200m cpu; init: 1200m cpu; overhead: 100m cpu\n");
    }

    @Test
    void aDeadNodeIsNotReady() throws IOException {
        bench.with(
                        status(one, "conditions: [{type: Ready, status: Unknown}]"),
                        status(
                                node("n2", ""),
                                "conditions: [{type: Ready, status: 'True'}, {type: DiskPressure, status: 'False'}]"))
                .sync();

        assertThat(bench.archive.nodes()).extracting(NodeRow::status).containsExactly("NotReady", "Ready");
    }

    @Test
    void roomThatNoPodCanHaveIsShownApart() throws IOException {
        bench.with(
                        one,
                        node("n2", "cpu: 8", "unschedulable: true"),
                        node("n3", "cpu: 4", "taints: [{key: gpu, effect: NoSchedule}]"),
                        pod("p", "n2", "cpu: 3"))
                .sync();

        assertThat(squeezed(bench.report("nodes").out()))
                .contains("TOTAL ALLOCATABLE USED FREE OF-IT-TAINTED UNUSABLE USE\ncpu 20 3 12 4 5 ");
    }

    @Test
    void jsonHasEveryResourceInPlainNumbersAndASelectorNarrowsTheTotals() throws IOException {
        KubeObject gpu = node("gpu", "cpu: 4, ephemeral-storage: 1Gi, nvidia.com/gpu: 8")
                .withLabels(Map.of("pool", "gpu"))
                .withAnnotations(Map.of("gpu.topo", "[{\"Model\":\"A100\"}]"));
        bench.with(one, gpu, pod("p", "gpu", "cpu: 250m, ephemeral-storage: 1Ki, nvidia.com/gpu: 2"))
                .sync();

        JsonNode document =
                bench.report("nodes", "-l", "pool=gpu", "-o", "json").json();

        assertThat(document.at("/totals/free"))
                .hasToString("{\"cpu\":3.75,\"ephemeral-storage\":1073740800,\"nvidia.com/gpu\":6,\"pods\":109}");
        assertThat(document.at("/nodes/0/cardType").asText()).isEqualTo("A100");
    }

    @Test
    void whatIsGoneLeavesNoRow() throws IOException {
        KubeObject pod = pod("p", "n1", "cpu: 1");
        bench.with(one, pod).sync().without(one, pod).sync();

        assertThat(bench.archive.nodes()).isEmpty();
        assertThat(bench.archive.podsOn(List.of("n1"))).isEmpty();
    }

    @Test
    void anUnknownNodeIsRefused() throws IOException {
        assertThat(bench.with(node("worker", ""))
                        .sync()
                        .report("nodes", "workr")
                        .exits(2)
                        .err())
                .contains("did you mean \"worker\"?");
    }
}
