package dev.settle.queue;

import static dev.settle.queue.Fixtures.CLUSTER_QUEUE;
import static dev.settle.queue.Fixtures.POD_GROUP;
import static dev.settle.queue.Fixtures.WORKLOAD;
import static dev.settle.queue.Fixtures.admitted;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.kind;
import static dev.settle.queue.Fixtures.kueue;
import static dev.settle.queue.Fixtures.node;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.pulling;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.status;
import static dev.settle.queue.Fixtures.suspended;
import static dev.settle.queue.Fixtures.vcjob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhyTest extends BenchCase {
    @BeforeEach
    void addNodes() {
        bench.with(node("n1", "cpu: 72, memory: 8Gi, nvidia.com/gpu: 8"), node("n2", "cpu: 8, memory: 64Gi"));
    }

    private List<String> why(String subject) throws IOException {
        return Json.items(bench.sync()
                        .report("why", subject, "-o", "json")
                        .exits(0)
                        .json()
                        .path("causes"))
                .stream()
                .map(cause -> cause.path("reason").asText() + ": "
                        + cause.path("message").asText())
                .toList();
    }

    @Test
    void aShortQuotaIsGivenInNumbers() throws IOException {
        bench.with(
                queue("q", "capability: {nvidia.com/gpu: 4}"),
                inQueue(pod("holder", "n1", "nvidia.com/gpu: 3"), "q"),
                vcjob("train", "q", 2, "cpu: 1, nvidia.com/gpu: 2"));

        assertThat(why("train"))
                .containsExactly("QuotaShort: needs 4 nvidia.com/gpu; queue q has 1 free of 4: short by 3");
        assertThat(bench.report("why", "vcjob/train", "-o", "csv").out()).contains("\nQuotaShort,nvidia.com/gpu,4,1,");
    }

    @Test
    void aGangNeedsOnlyItsMinimumAndOwnsWhatIsReservedForIt() throws IOException {
        KubeObject job = vcjob("train", "q", 6, "cpu: 1");
        KubeObject group = object(POD_GROUP, "g", "spec: {queue: q, minResources: {cpu: 3}}")
                .ownedBy(job);
        bench.with(queue("q", "capability: {cpu: 2}"), job, group);
        assertThat(why("train"))
                .containsExactly("LargerThanQuota: needs 3 cpu; queue q allows 2 in all, so it can never start there");

        bench.with(queue("q", "capability: {cpu: 4}"), status(group, "phase: Inqueue"));
        assertThat(why("train")).singleElement().asString().startsWith("NoPods");
    }

    @Test
    void aQueueMayBeMissingClosedOrNoLeaf() throws IOException {
        bench.with(vcjob("train", "q", 1, "cpu: 1"), suspended("other", "k", 1, "cpu: 1"));
        assertThat(why("train")).containsExactly("QueueMissing: queue q does not exist");
        assertThat(why("other")).containsExactly("QueueMissing: LocalQueue team/k does not exist");

        bench.with(status(queue("q", ""), "state: Closed"), queue("child", "parent: q"));
        assertThat(why("train"))
                .containsExactly(
                        "QueueClosed: queue q is closed: its state is Closed",
                        "QueueNotLeaf: queue q has child queues, and only a leaf takes jobs");
    }

    @Test
    void kueueNeedsQuotaForEveryResourceAndServesInOrder() throws IOException {
        KubeObject urgent = suspended("urgent", "k", 1, "cpu: 1");
        bench.with(kueue("k", "nominalQuota: 4", ""))
                .with(admitted("w", "k", 3), suspended("train", "k", 2, "cpu: 1, memory: 1Gi"), urgent)
                .with(object(
                                WORKLOAD,
                                "u",
                                "spec: {queueName: k, priority: 9, podSets: [{count: 1}]}, status: {conditions: [{type: QuotaReserved, status: 'False', message: no room}]}")
                        .ownedBy(urgent));

        assertThat(why("train"))
                .containsExactly(
                        "QuotaShort: needs 2 cpu; queue k has 1 free of 4: short by 1",
                        "ResourceNotCovered: needs 2Gi memory; queue k has no quota of memory, so it cannot admit it",
                        "InLine: it is number 2 of 2 waiting in queue k; the first is Job team/urgent");
        assertThat(why("urgent")).containsExactly("QueueSays: Kueue says: no room");
    }

    @Test
    void quotaCanBeSplitAcrossFlavors() throws IOException {
        String flavor = "{name: %s, resources: [{name: cpu, nominalQuota: 3}]}";
        bench.with(kueue("k", "nominalQuota: 0", ""))
                .with(suspended("train", "k", 4, "cpu: 1"))
                .with(object(
                        CLUSTER_QUEUE,
                        "k",
                        "spec: {resourceGroups: [{flavors: [" + flavor.formatted("spot") + ", "
                                + flavor.formatted("firm") + "]}]}"));

        assertThat(why("train"))
                .containsExactly("QuotaSplit: needs 4 cpu of one flavor; queue k has 6 free, but at most 3 in any one");
        assertThat(bench.report("status").out()).contains("cpu[spot]", "cpu[firm]");
    }

    @Test
    void aPodCanBeLargerThanAnyNode() throws IOException {
        bench.with(
                pod("wide", "", "cpu: 73"),
                pod("both", "", "cpu: 16, memory: 16Gi"),
                pod("exotic", "", "example.test/tpu: 1"));

        assertThat(why("wide"))
                .containsExactly("LargerThanAnyNode: a pod needs 73 cpu; the largest node has 72, so it can never fit");
        assertThat(why("both"))
                .containsExactly(
                        "LargerThanAnyNode: a pod needs 16 cpu, 16Gi memory; no node has all of that, so it can never fit");
        assertThat(why("exotic")).singleElement().asString().contains("no node has any");
    }

    @Test
    void roomCanBeSplitOrLacking() throws IOException {
        bench.with(
                pod("a", "n1", "cpu: 69"),
                pod("b", "n2", "cpu: 5"),
                pod("four", "", "cpu: 4"),
                pod("seven", "", "cpu: 7"),
                job("gang", 3, "cpu: 2"));

        assertThat(why("four"))
                .containsExactly(
                        "RoomSplit: a pod needs 4 cpu; 6 is free on the 2 nodes that it may use, but at most 3 on any one");
        assertThat(why("seven"))
                .containsExactly("NodesFull: a pod needs 7 cpu; 6 is free on the 2 nodes that it may use: short by 1");
        assertThat(why("gang"))
                .containsExactly(
                        "RoomSplit: 3 pods need 2 cpu each; enough is free on the 2 nodes that it may use, but split so that 2 would fit");
    }

    @Test
    void taintsAndCordonsKeepOutThoseWhoDoNotTolerateThem() throws IOException {
        bench.with(
                        node(
                                "n1",
                                "cpu: 8",
                                "taints: [{key: gpu, value: a100, effect: NoSchedule}, {key: soft, effect: PreferNoSchedule}]"),
                        node("n2", "cpu: 8", "unschedulable: true"))
                .with(
                        pod("plain", "", "cpu: 1"),
                        pod("tolerant", "", "cpu: 1", "tolerations: [{key: gpu, operator: Exists}]"));

        assertThat(why("plain"))
                .containsExactly(
                        "NodesCordoned: 1 node (n2) of the right size: cordoned",
                        "Taints: 1 node (n1) of the right size: it does not tolerate the taint gpu=a100:NoSchedule");
        assertThat(why("tolerant")).singleElement().asString().startsWith("NotScheduledYet");
    }

    @Test
    void selectorsAffinityAndGatesAreNamed() throws IOException {
        String affinity =
                "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}}}";
        bench.with(
                pod("picky", "", "", "nodeSelector: {pool: gpu}"),
                pod("pinned", "", "cpu: 9", affinity),
                pod("gated", "", "", "schedulingGates: [{name: example.test/budget}]"));

        assertThat(why("picky")).containsExactly("NoMatchingNode: 0 of 2 nodes match its nodeSelector pool=gpu");
        assertThat(why("pinned")).singleElement().asString().contains("the largest node that it selects has 8");
        assertThat(why("gated")).containsExactly("SchedulingGated: held by the scheduling gate example.test/budget");
    }

    @Test
    void aFailedPullIsNamed() throws IOException {
        KubeObject job = job("train", 1, "");
        bench.with(job, pulling(pod("train-0", "n1", "")).ownedBy(job));

        assertThat(why("job/train"))
                .containsExactly("ImagePull: pod train-0, container main: ImagePullBackOff: no such image");
    }

    @Test
    void aPodOfNoJobIsExplainedWithTheSchedulersOwnWords() throws IOException {
        KubeObject pod = status(
                pod("web", "", "cpu: 1"),
                "phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: unbound claim}]");
        bench.with(pod.ownedBy(object(kind("apps", "v1", "ReplicaSet", true), "web", "")));

        assertThat(why("pod/web")).containsExactly("SchedulerSays: the scheduler says: unbound claim");
    }

    @Test
    void aJobThatDoesNotWaitSaysSo() throws IOException {
        bench.with(pod("busy", "n1", "").withLabels(Map.of("a", "b"))).sync();

        assertThat(squeezed(bench.report("why", "busy").exits(0).out()))
                .contains("NotWaiting Pod team/busy is running");
    }

    @Test
    void aNameMustMeanOneThing() throws IOException {
        bench.with(job("train", 1, ""), vcjob("train", "q", 1, "")).sync();

        assertThat(bench.report("why", "train").exits(2).err())
                .contains("job.batch/train", "job.batch.volcano.sh/train");
        assertThat(bench.report("why", "trian").exits(2).err()).contains("did you mean \"train\"?");
        assertThat(bench.report("why", "jb/train").exits(2).err()).contains("no kind of job named \"jb\"");
    }

    @Test
    void volcanoServesByPriorityClass() throws IOException {
        Kind classes = new Kind("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses", false);
        bench.with(
                queue("q", ""),
                object(classes, "low", "value: 1"),
                object(classes, "usual", "value: 5, globalDefault: true"),
                object(classes, "high", "value: 9"));
        Map.of("a", "low", "b", "''", "c", "high").forEach((name, priority) -> {
            KubeObject job = vcjob(name, "q", 1, "cpu: 1");
            bench.with(
                    job,
                    object(POD_GROUP, name, "spec: {queue: q, priorityClassName: " + priority + "}")
                            .ownedBy(job));
        });

        assertThat(why("a")).containsExactly("InLine: it is number 3 of 3 waiting in queue q; the first is Job team/c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "[many]", "['1', '2']"})
    void aComparisonWithNoIntegerMatchesNoNode(String values) throws IOException {
        bench.with(
                node("n3", "cpu: 8").withLabels(Map.of("cards", "4")),
                object(
                        Kind.JOB,
                        "train",
                        "spec: {template: {spec: {containers: [{name: main}], affinity: {nodeAffinity: {"
                                + "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: "
                                + "[{key: cards, operator: Gt, values: " + values + "}]}]}}}}}}"));

        assertThat(why("train")).singleElement().asString().startsWith("NoMatchingNode");
    }
}
