package dev.settle.operation;

import static dev.settle.operation.Fixtures.entry;
import static dev.settle.operation.Fixtures.object;
import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.operation.model.GroupStatus;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.OperationStatus;
import dev.settle.operation.model.Phase;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskSpec;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How operations and groups make, count and judge their children. */
class ProgressTest {
    private static final String WAIT = "{wait: {seconds: 60}}";
    private static final Duration MINUTE = Duration.ofSeconds(60);

    private final Tabletop table = new Tabletop("n3", "n1", "n2");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                    | Pending
            {status: {startTime: "2026-01-01T00:00:00Z"}}                         | Running
            {status: {startTime: "2026-01-01T00:00:00Z", paused: true}}           | Paused
            {status: {completionTime: "2026-01-01T00:00:00Z"}}                    | Succeeded
            {status: {startTime: "2026-01-01T00:00:00Z", errorMessage: broken}}   | Failed
            {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}               | Deleted
            """)
    void derivesThePhase(String fields, Phase phase) {
        for (Kind kind : List.of(Kinds.OPERATION, Kinds.GROUP, Kinds.TASK)) {
            KubeObject object = new KubeObject(kind, (ObjectNode) Fixtures.yaml(fields));
            assertThat(Life.of(object).phase(object)).isEqualTo(phase);
        }
    }

    @Test
    void anEmptyWorkflowSucceeds() {
        assertThat(table.run("custom: {workflow: []}")).isInstanceOf(Outcome.Settled.class);
        assertThat(table.operation().finalizers()).isEmpty();
    }

    @Test
    void worksOnOneNodeAtATimeAndCountsThem() {
        table.run(workflow(WAIT));
        assertThat(table.nodesWithTasks()).containsExactly("n1");
        table.after(MINUTE);

        GroupStatus group = GroupStatus.of(table.get(Kinds.GROUP, "op-01-g"));
        assertThat(List.of(group.nodes(), group.succeededNodes(), group.runningNodes()))
                .containsExactly(3, 1, 1);
        assertThat(OperationStatus.of(table.operation()).runningGroups()).isOne();
        table.after(MINUTE);
        assertThat(table.after(MINUTE)).isEqualTo(new Outcome.Settled("Succeeded", "ran the workflow on 3 nodes"));
        assertThat(OperationStatus.of(table.operation()).succeededGroups()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"All, n1 n2 n3", "Head, n1", "Tail, n2 n3"})
    void filtersNodesInOrderOfName(String filter, String nodes) {
        table.run(workflow("nodeFilter: " + filter, "{pass: {}}"));
        assertThat(table.nodesWithTasks()).containsExactly(nodes.split(" ", -1));
    }

    @Test
    void childrenCarryLabelsAnnotationsAndOwnersButNoTrackingLabels() {
        String spec =
                "custom: {workflow: [{metadata: {name: g}, spec: {template: {metadata: {labels: {a: b}, annotations: {c: d}},"
                        + " spec: {nodeName: ignored, commands: [{pass: {}}]}}}}]}";
        Map<String, String> labels =
                Map.of("team", "ml", "app.kubernetes.io/instance", "x", "kustomize.toolkit.fluxcd.io/name", "x");
        table.put(object(Kinds.OPERATION, "op", spec).withLabels(labels)).settle();

        KubeObject task = table.task("n2");
        assertThat(task.labels())
                .isEqualTo(Map.of(
                        "a", "b",
                        "team", "ml",
                        Kinds.PART_LABEL, "true",
                        KubeObject.MANAGED_BY, "settle",
                        Kinds.OPERATION_LABEL, "op",
                        Kinds.UID_LABEL, table.operation().uid(),
                        Kinds.GROUP_LABEL, "g",
                        Kinds.ORDER_LABEL, "01"));
        assertThat(task.annotations()).isEqualTo(Map.of("c", "d"));
        assertThat(task.isOwnedBy(table.get(Kinds.GROUP, "op-01-g"))).isTrue();
        assertThat(TaskSpec.node(task)).isEqualTo("n2");
    }

    @Test
    void followsTheListAndNotTheNames() {
        table.run("custom: {workflow: [" + entry("z", "nodeFilter: Head", WAIT) + ", " + entry("a", "", WAIT) + "]}");
        assertThat(table.all(Kinds.GROUP)).extracting(KubeObject::name).containsExactly("op-01-z");
    }

    @Test
    void longNamesAndLabelsAddedLaterLoseNoChild() {
        String name = "o".repeat(250);
        table.put(object(Kinds.OPERATION, name, workflow("nodeFilter: Head", WAIT)))
                .settle();
        table.patch(table.get(Kinds.OPERATION, name), "{metadata: {labels: {added: later}}}");
        table.after(MINUTE);

        assertThat(table.outcome(name)).isInstanceOf(Outcome.Settled.class);
        assertThat(table.all(Kinds.TASK)).singleElement().satisfies(task -> {
            assertThat(Names.isDnsSubdomain(task.name())).isTrue();
            assertThat(task.labels().values()).allMatch(Names::isLabelValue);
        });
    }

    @Test
    void theNodeSetIsFrozenAndADeletedNodeIsPassedOver() {
        table.run(workflow(WAIT));
        table.put(Fixtures.node("n0", "v1.33.4")).view.without(Kind.NODE.ref("", "n1"));
        table.settle();
        table.after(MINUTE);

        assertThat(table.after(MINUTE).message()).endsWith("their node is gone: 1");
        assertThat(table.nodesWithTasks()).containsExactly("n1", "n2", "n3");
    }

    @Test
    void aFailureStopsFurtherNodesButWaitsForThoseUnderWay() {
        table.run("workers: {concurrency: 2}, " + workflow("{exec: {command: [x]}}"));
        assertThat(table.agentEnds(1, "`x` exited with code 3\nno space left")).isInstanceOf(Outcome.Working.class);
        assertThat(Life.of(table.operation()).failed()).isFalse();

        Outcome outcome = table.agentSucceeds(Report.of("fine"));
        assertThat(outcome.reason()).isEqualTo("FailedReplics");
        assertThat(outcome.message()).contains("command 1/1 (exec) failed", "exited with code 3", "no space left");
        assertThat(Life.of(table.get(Kinds.GROUP, "op-01-g")).errorReason()).isEqualTo("FailedNodes");
        assertThat(table.nodesWithTasks()).containsExactly("n1", "n2");
    }

    @ParameterizedTest
    @CsvSource({"n1, 3", "elsewhere, 4"})
    void aTaskThatTheGroupDidNotMakeIsInvalidAndNeverRuns(String node, int total) {
        table.run(workflow(WAIT));
        KubeObject group = table.get(Kinds.GROUP, "op-01-g");
        table.put(object(Kinds.TASK, "stray", "nodeName: " + node + ", commands: [{pass: {}}]")
                .ownedBy(group));
        table.after(MINUTE);

        GroupStatus status = GroupStatus.of(table.get(Kinds.GROUP, "op-01-g"));
        assertThat(List.of(status.errorReason(), status.invalidNodes(), status.nodes()))
                .containsExactly("InvalidState", 1, total);
        assertThat(Life.of(table.get(Kinds.TASK, "stray")).started()).isFalse();
        assertThat(table.all(Kinds.TASK)).hasSize(2);
    }

    @Test
    void aGroupThatWasNotPlannedIsInvalidAndNeverRuns() {
        table.run(workflow("nodeFilter: Head", WAIT));
        table.put(object(Kinds.GROUP, "stray", "nodeNames: [n2], template: {spec: {commands: [{pass: {}}]}}")
                .ownedBy(table.operation()));

        assertThat(table.after(MINUTE).reason()).isEqualTo("InvalidState");
        assertThat(OperationStatus.of(table.operation()).invalidGroups()).isOne();
        assertThat(table.nodesWithTasks()).containsExactly("n1");
    }

    @Test
    void groupsAndTasksRunWithoutAnOwnerButNotWithAMissingOne() {
        table.put(object(Kinds.GROUP, "alone", "template: {spec: {commands: [{pass: {}}]}}"));
        table.put(object(Kinds.TASK, "single", "nodeName: n1, commands: [{pass: {}}]"));
        table.put(object(Kinds.TASK, "lost", "nodeName: nowhere, commands: [{pass: {}}]"));
        KubeObject gone = object(Kinds.GROUP, "gone", "").withMetadata("uid", "gone");
        table.put(object(Kinds.TASK, "orphan", "nodeName: n1, commands: [{pass: {}}]")
                        .ownedBy(gone))
                .settle();

        assertThat(Stream.of("alone", "single", "lost", "orphan")
                        .map(name -> table.outcome(name).reason()))
                .containsExactly("Succeeded", "Succeeded", "NodeNotFound", "OwnerMissing");
    }

    @Test
    void aNewOperationOfTheSameNameStartsClean() {
        table.run(workflow("{fail: {}}"));
        table.view.without(table.operation().ref());

        assertThat(table.run(workflow("{pass: {}}"))).isInstanceOf(Outcome.Settled.class);
        assertThat(table.task("n1").text("/status/results/0/message")).isEqualTo("passed");
    }

    @Test
    void someoneElsesObjectOfTheSameNameIsNeitherTrustedNorTouched() {
        table.put(object(Kinds.GROUP, "op-01-g", "nodeFilter: Head, template: {spec: {commands: [{pass: {}}]}}"));
        assertThat(table.run(workflow(WAIT)).reason()).isEqualTo("NameTaken");
    }

    @Test
    void aRefusedTaskFailsTheOperation() {
        table.view.refusing(Kinds.TASK.ref("", "op-01-g-n1"), "denied by policy");
        assertThat(table.run(workflow(WAIT)).message()).contains("denied by policy");
        assertThat(Life.of(table.operation()).failed()).isTrue();
    }

    @Test
    void aRefusedPlanStaysRefusedUntilItIsRetried() {
        assertThat(table.run(workflow("nodeSelector: {matchLabels: {gpu: 'yes'}}", "{pass: {}}"))
                        .reason())
                .isEqualTo("Refused");
        table.patch(table.get(Kind.NODE, "n2"), "{metadata: {labels: {gpu: 'yes'}}}");

        assertThat(table.settle().reason()).isEqualTo("Refused");
        assertThat(table.request(Requests.RETRY, "1")).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aChangedSpecHoldsTheWorkAndIsNeverAnsweredByAnOldSuccess() {
        table.run(workflow("nodeFilter: Head", WAIT));
        table.patch(table.operation(), "{spec: {soak: 1h}}");
        assertThat(table.after(MINUTE))
                .isInstanceOf(Outcome.Blocked.class)
                .extracting(Outcome::reason)
                .isEqualTo("SpecChanged");

        table.patch(table.operation(), "{spec: {soak: null, drain: {force: true}}}");
        assertThat(table.settle()).isInstanceOf(Outcome.Settled.class);
        table.patch(table.operation(), "{spec: {executionMode: DryRun}}");
        assertThat(table.settle()).isInstanceOf(Outcome.Failed.class);
    }

    @Test
    void aFinishedGroupThatIsTidiedAwayDoesNotRunAgain() {
        table.run("custom: {workflow: [" + entry("a", "", "{pass: {}}") + ", " + entry("b", "nodeFilter: Head", WAIT)
                + "]}");
        table.view.without(Kinds.GROUP.ref("", "op-01-a"));

        assertThat(table.after(MINUTE)).isInstanceOf(Outcome.Settled.class);
        assertThat(table.all(Kinds.GROUP)).extracting(KubeObject::name).containsExactly("op-02-b");
    }

    @Test
    void whatAnotherControllerFinishedClaimsNoVersion() {
        table.put(object(Kinds.OPERATION, "op", "upgrade: {kubernetesVersion: v1.34.3}")
                .with("status", Map.of("completionTime", "2022-01-01T00:00:00Z")));
        assertThat(table.settle().reason()).isEqualTo("FinishedElsewhere");
    }

    @Test
    void aTaskThatItsControllerMayNotWorkOnBlocksItsGroup() {
        table.run(workflow(WAIT));
        table.patch(
                table.task("n1"),
                "{status: {conditions: [{type: Blocked, status: 'True', reason: Forbidden, message: denied}]}}");
        assertThat(new GroupReconciler()
                        .reconcile(table.get(Kinds.GROUP, "op-01-g"), table.view)
                        .outcome())
                .isEqualTo(new Outcome.Blocked("Forbidden", "denied"));
    }
}
