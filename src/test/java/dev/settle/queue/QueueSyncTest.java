package dev.settle.queue;

import static dev.settle.queue.Fixtures.COHORT;
import static dev.settle.queue.Fixtures.ELASTIC;
import static dev.settle.queue.Fixtures.POD_GROUP;
import static dev.settle.queue.Fixtures.PYTORCH;
import static dev.settle.queue.Fixtures.QUEUE;
import static dev.settle.queue.Fixtures.WORKLOAD;
import static dev.settle.queue.Fixtures.admitted;
import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.kueue;
import static dev.settle.queue.Fixtures.node;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.status;
import static dev.settle.queue.Fixtures.suspended;
import static dev.settle.queue.Fixtures.template;
import static dev.settle.queue.Fixtures.vcjob;
import static dev.settle.queue.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.QueueRow.State;
import dev.settle.queue.store.Book;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueSyncTest extends BenchCase {
    private final KubeObject eight = queue("q", "capability: {cpu: 8}");

    @Test
    void usageSpansNamespacesAndAnUncappedResourceIsUnlimited() throws IOException {
        bench.with(
                        eight,
                        inQueue(pod("a", "n1", "cpu: 1, memory: 1Gi"), "q"),
                        inQueue(pod("b", "n1", "cpu: 2"), "q").withMetadata("namespace", "other"))
                .sync();

        assertThat(squeezed(bench.report("status").exits(0).out())).isEqualTo("""
                QUEUE STATUS JOBS RESOURCE QUOTA USED WAITING FREE USE
                q open 2+0 cpu 8 3 0 5 ███░░░░░░░ 37%
                q open 2+0 memory unlimited 1Gi 0 unlimited -
                """);
        assertThat(bench.report("status", "-o", "csv", "--no-headers").out())
                .startsWith("q,volcanoCapabilityQuota,open,2,0,cpu,,0,8,3,0,0,5\n");
    }

    @Test
    void aPodFindsItsQueueInEachOfVolcanosWays() throws IOException {
        bench.with(
                        eight,
                        queue("default", ""),
                        object(POD_GROUP, "g", "spec: {queue: q}, status: {phase: Running}"),
                        inQueue(object(Kind.NAMESPACE, "team", ""), "q"))
                .with(pod("grouped", "n1", "cpu: 1").withAnnotations(Map.of("scheduling.k8s.io/group-name", "g")))
                .with(pod("labelled", "n1", "cpu: 2").withLabels(Map.of("volcano.sh/queue-name", "q")))
                .with(pod("by-namespace", "n1", "cpu: 4", "schedulerName: volcano"))
                .with(
                        pod("elsewhere", "n1", "cpu: 8", "schedulerName: volcano")
                                .withMetadata("namespace", "other"),
                        pod("plain", "n1", "cpu: 16"))
                .sync();

        assertThat(List.of(
                        bench.queue("q").used().get("cpu"),
                        bench.queue("default").used().get("cpu")))
                .containsExactly(7000L, 8000L);
    }

    @Test
    void jobsOfAnyKindWaitUnderTheirQueue() throws IOException {
        KubeObject torch = object(
                PYTORCH,
                "torch",
                "spec: {runPolicy: {schedulingPolicy: {queue: q}}, pytorchReplicaSpecs: {Worker: {replicas: 2, "
                        + template("cpu: 1") + "}}}");
        bench.with(eight, torch, vcjob("volcano", "q", 3, "cpu: 1"), inQueue(pod("holder", "n1", "cpu: 8"), "q"))
                .sync();

        assertThat(squeezed(bench.report("status", "q").out()))
                .contains(
                        "q open 1+2 cpu 8 8 5 0",
                        "q - team holder Pod running 0s 8 cpu\n",
                        "q 1 team torch PyTorchJob pending 0s 2 cpu\n",
                        "q 2 team volcano vcjob pending 0s 3 cpu\n");
    }

    @Test
    void aStaleStatusIsNotBelieved() throws IOException {
        bench.with(
                        status(eight, "state: Open, allocated: {cpu: 4}"),
                        inQueue(exited(pod("done", "n1", "cpu: 4"), 0, 5), "q"))
                .sync();

        assertThat(bench.queue("q").free()).hasToString("8 cpu");
        assertThat(bench.report("status").err()).contains("queue q: its status says 4 cpu in use, but its pods hold 0");
    }

    @Test
    void anInqueueGroupWithNoPodsHoldsQuota() throws IOException {
        QueueRow row = bench.with(
                        eight,
                        object(POD_GROUP, "left", "spec: {queue: q, minResources: {cpu: 6}}, status: {phase: Inqueue}"))
                .sync()
                .queue("q");

        assertThat(row.free()).hasToString("2 cpu");
        assertThat(row.notes()).containsExactly("PodGroup team/left is Inqueue with no pods, and holds 6 cpu");
    }

    @ParameterizedTest
    @CsvSource({"Open, OPEN, 0", "'', OPEN, 1", "Closing, CLOSING, 0", "Closed, CLOSED, 0", "Unknown, UNAVAILABLE, 0"})
    void aQueueWithNoStateIsWarnedOf(String state, State expected, int notes) throws IOException {
        QueueRow row =
                bench.with(status(eight, "state: '" + state + "'")).sync().queue("q");

        assertThat(row.status()).isEqualTo(expected);
        assertThat(row.notes()).hasSize(notes);
    }

    @Test
    void aParentLimitsItsChildrenAndCountsTheirUsage() throws IOException {
        bench.with(
                        queue("root", ""),
                        eight,
                        queue("a", "parent: q"),
                        queue("b", "parent: q, capability: {cpu: 6}"),
                        inQueue(pod("p", "n1", "cpu: 5"), "a"))
                .sync();

        assertThat(bench.queue("root").used().get("cpu")).isEqualTo(5000);
        assertThat(bench.queue("b").free()).hasToString("3 cpu");
    }

    @Test
    void parentsThatFormALoopAreSurvived() throws IOException {
        bench.with(
                        queue("a", "parent: b"),
                        queue("b", "parent: a"),
                        object(COHORT, "x", "spec: {parentName: z}"),
                        object(COHORT, "z", "spec: {parentName: x}"))
                .with(kueue("k", "nominalQuota: 2", "cohortName: x"))
                .sync();

        assertThat(bench.queue("k").free()).hasToString("2 cpu");
    }

    @Test
    void othersGuaranteesComeOffWhatTheNodesSupply() throws IOException {
        QueueRow row = bench.with(node("n1", "cpu: 10"), eight, queue("vip", "guarantee: {resource: {cpu: 4}}"))
                .sync()
                .queue("q");

        assertThat(row.free()).hasToString("6 cpu");
        assertThat(row.notes()).singleElement().asString().endsWith("only 6 of its 8 cpu");
    }

    @Test
    void aQueueIsFollowedThroughChangeAndDeletion() throws IOException {
        Map<String, String> optIn = Map.of("paddleflow/queue-sync", "true");
        bench.with(eight.withLabels(optIn))
                .sync()
                .with(queue("q", "capability: {cpu: 2}").withLabels(optIn))
                .sync();
        assertThat(bench.queue("q").maxResources()).hasToString("2 cpu");

        assertThat(bench.without(eight).sync().queue("q").status()).isEqualTo(State.UNAVAILABLE);
        assertThat(bench.report("status").out()).isEmpty();
        assertThat(bench.report("status", "--deleted", "-l", "paddleflow/queue-sync", "-o", "name")
                        .out())
                .isEqualTo("q\n");
    }

    @Test
    void aQueueThatMayNotBeListedIsNotDeleted() throws IOException {
        bench.with(eight).sync().view.hiding(QUEUE);

        assertThat(bench.sync().queue("q").status()).isEqualTo(State.OPEN);
    }

    @Test
    void anElasticQuotaIsOpenIfItIsALeaf() throws IOException {
        KubeObject quota =
                object(ELASTIC, "e", "spec: {namespace: team, min: {cpu: 2}, max: {cpu: 10, nvidia.com/gpu: 2}}");
        assertThat(bench.with(quota).sync().queue("e").status()).isEqualTo(State.CLOSED);

        QueueRow row = bench.with(
                        status(quota, "isLeaf: true"), inQueue(pod("p", "n1", "cpu: 3, nvidia.com/gpu: 1"), "e"))
                .sync()
                .queue("e");
        assertThat(List.of(
                        row.status().toString(),
                        row.namespace(),
                        row.minResources().toString(),
                        row.free().toString()))
                .containsExactly("open", "team", "2 cpu", "7 cpu, 1 nvidia.com/gpu");
    }

    @Test
    void suspendedJobsWaitWithoutPods() throws IOException {
        bench.with(kueue("k", "nominalQuota: 2", ""))
                .with(suspended("a", "k", 3, "cpu: 1"), suspended("b", "k", 3, "cpu: 1"))
                .sync();

        assertThat(List.of(bench.queue("k"), bench.queue("team/k"))).allSatisfy(row -> {
            assertThat(row.waiting().get("cpu")).isEqualTo(6000);
            assertThat(row.waitingJobs()).isEqualTo(2);
        });
    }

    @Test
    void lentQuotaIsNotFree() throws IOException {
        bench.with(kueue("a", "nominalQuota: 4", "cohortName: all"))
                .with(kueue("b", "nominalQuota: 4", "cohort: all"))
                .with(admitted("w", "a", 6))
                .sync();

        assertThat(bench.queue("b").free()).hasToString("2 cpu");
        assertThat(squeezed(bench.report("status").out())).contains("a open 1+0 cpu 4 8 6 0 2");
    }

    @Test
    void limitsOnBorrowingAndLendingHold() throws IOException {
        bench.with(kueue("a", "nominalQuota: 4, borrowingLimit: 1", "cohortName: low"))
                .with(kueue("b", "nominalQuota: 4, lendingLimit: 1", "cohortName: low"))
                .with(kueue("c", "nominalQuota: 0", "cohortName: low"))
                .with(
                        object(COHORT, "low", "spec: {parentName: top}"),
                        object(
                                COHORT,
                                "top",
                                "spec: {resourceGroups: [{flavors: [{name: usual, resources: [{name: cpu, nominalQuota: 10}]}]}]}"))
                .with(admitted("w", "c", 14))
                .sync();

        assertThat(List.of("a", "b", "c"))
                .map(name -> bench.queue(name).maxResources() + " / "
                        + bench.queue(name).free())
                .containsExactly("5 cpu / 1 cpu", "18 cpu / 4 cpu", "15 cpu / 1 cpu");
    }

    @Test
    void finishedWorkloadsAndReclaimedPodsHoldNothing() throws IOException {
        KubeObject half = admitted("half", "k", 4);
        half.json()
                .withObjectProperty("status")
                .set("reclaimablePods", yaml("it: [{name: main, count: 1}]").path("it"));
        KubeObject done = admitted("done", "k", 4);
        done.json()
                .withObjectProperty("status")
                .set(
                        "conditions",
                        yaml("it: [{type: Finished, status: 'True'}]").path("it"));

        assertThat(bench.with(kueue("k", "nominalQuota: 8", ""))
                        .with(half, done)
                        .sync()
                        .queue("k")
                        .used())
                .hasToString("2 cpu");
    }

    @Test
    void aJobThatIsAdmittedYetSuspendedIsFlagged() throws IOException {
        KubeObject job = suspended("odd", "k", 2, "cpu: 1");
        QueueRow row = bench.with(kueue("k", "nominalQuota: 8", ""))
                .with(job, admitted("w", "k", 2).ownedBy(job))
                .sync()
                .queue("k");

        assertThat(row.notes()).containsExactly("Job team/odd is admitted and holds quota, yet is suspended");
        assertThat(List.of(row.activeJobs(), row.waitingJobs())).containsExactly(1L, 0L);
    }

    @Test
    void aDrainingQueueIsClosingUntilItIsEmpty() throws IOException {
        KubeObject workload = admitted("w", "k", 2);
        bench.with(kueue("k", "nominalQuota: 8", "stopPolicy: HoldAndDrain")).with(workload);

        assertThat(bench.sync().queue("k").status()).isEqualTo(State.CLOSING);
        assertThat(bench.without(workload).sync().queue("k").status()).isEqualTo(State.CLOSED);
    }

    @Test
    void aQueuesOwnFigureStandsInWhenWorkloadsAreHidden() throws IOException {
        KubeObject[] queues = kueue("k", "nominalQuota: 8", "");
        bench.with(
                        status(queues[0], "flavorsReservation: [{name: usual, resources: [{name: cpu, total: 5}]}]"),
                        admitted("w", "k", 5))
                .view
                .hiding(WORKLOAD);

        assertThat(bench.sync().queue("k").free()).hasToString("3 cpu");
    }

    @Test
    void anUnreadableAmountInAPodGroupOrWorkloadStopsNothing() throws IOException {
        KubeObject gang = vcjob("gang", "q", 1, "cpu: 1");
        KubeObject held = suspended("held", "k", 1, "cpu: 2");
        bench.with(kueue("k", "nominalQuota: 8", ""))
                .with(eight, gang, held)
                .with(object(POD_GROUP, "g", "spec: {queue: q, minResources: {cpu: '1e1.5'}}")
                        .ownedBy(gang))
                .with(object(WORKLOAD, "w", "spec: {queueName: k, podSets: [{" + template("cpu: '1e1.5'") + "}]}")
                        .ownedBy(held))
                .sync();

        assertThat(bench.queue("q").waiting().get("cpu")).isEqualTo(1000);
        assertThat(bench.queue("k").waiting().get("cpu")).isEqualTo(2000);
        assertThat(bench.archive.stamp(Book.JOBS).warnings())
                .containsExactly(
                        "PodGroup team/g: \"1e1.5\" is not an amount of cpu",
                        "Workload team/w: \"1e1.5\" is not an amount of cpu");
    }
}
