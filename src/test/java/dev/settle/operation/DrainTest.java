package dev.settle.operation;

import static dev.settle.operation.Fixtures.budget;
import static dev.settle.operation.Fixtures.pod;
import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Report;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.testing.Cli;
import dev.settle.testing.TableView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainTest {
    private static final String DRAIN =
            workflow("nodeFilter: Head", "{kubectlDrain: {}}, {exec: {command: [x]}}, {kubectlUncordon: {}}");

    private final Tabletop table = new Tabletop("n1", "n2");

    @Test
    void evictsOnlyWhatShouldLeave() {
        table.put(pod("ml", "web", "n1", "ReplicaSet"))
                .put(pod("ml", "elsewhere", "n2", "ReplicaSet"))
                .put(pod("ml", "daemon", "n1", "DaemonSet"))
                .put(pod("ml", "static", "n1", "Node").withAnnotations(Map.of("kubernetes.io/config.mirror", "x")))
                .put(pod("ml", "over", "n1", "").with("status", Map.of("phase", "Succeeded")))
                .put(pod("settle-system", "agent", "n1", "Job").managed())
                .run(DRAIN);

        assertThat(table.evicted).containsExactly("web");
        assertThat(table.isCordoned("n1")).isTrue();
        table.agentSucceeds(Report.of("fine"));
        assertThat(table.isCordoned("n1")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"n2, true", "n1, false"})
    void settlesOwnControllerIsEvictedOnlyIfAnotherCanTakeOver(String otherReplica, boolean evicted) {
        String manifests = Cli.offline()
                .run("controller", "manifests", "--image", "example.test/settle:1")
                .exits(0)
                .out();
        JsonNode installed = Manifests.parse(manifests, "manifests").stream()
                .map(Document::json)
                .filter(object -> object.path("kind").asText().equals("Deployment"))
                .findFirst()
                .orElseThrow()
                .at("/spec/template");
        Map.of("one", "n1", "two", otherReplica).forEach((name, node) -> {
            KubeObject replica = pod("settle-system", name, node, "ReplicaSet");
            table.put(replica).patch(replica, installed);
        });
        table.run(DRAIN);
        assertThat(table.evicted).isEqualTo(evicted ? List.of("one") : List.of());
        assertThat(table.waitingJobs()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"'', force", "ReplicaSet, deleteEmptyDirData"})
    void needsAnOptInAndDoesNothingWithout(String controller, String optIn) {
        KubeObject pod = pod("ml", "precious", "n1", controller);
        table.put(pod).put(pod("ml", "web", "n1", "ReplicaSet"));
        if (!controller.isEmpty()) {
            table.patch(pod, "{spec: {volumes: [{name: scratch, emptyDir: {}}]}}");
        }
        assertThat(table.run(DRAIN).message()).contains("pod ml/precious", "drain." + optIn);
        assertThat(table.evicted).isEmpty();
        assertThat(table.isCordoned("n1")).isFalse();

        table.patch(table.operation(), "{spec: {drain: {" + optIn + ": true}}}");
        table.request(Requests.RETRY, "1");
        assertThat(table.evicted).containsExactly("precious", "web");
    }

    @Test
    void theDeadlineNamesThePodAndItsBudget() {
        table.put(pod("ml", "web", "n1", "ReplicaSet"))
                .put(budget("ml", "keep", "web", 0))
                .put(budget("other", "no", "web", 0));
        assertThat(table.run("drain: {timeout: 1m}, " + DRAIN).reason()).isEqualTo("DisruptionBudget");

        assertThat(table.after(Duration.ofMinutes(1)).message())
                .contains("cannot drain n1: after 1m, pod ml/web is held by disruption budget ml/keep, which");
        assertThat(table.evicted).isEmpty();
    }

    @Test
    void aRefusalThatNoBudgetExplainsIsQuoted() {
        table.put(pod("ml", "web", "n1", "ReplicaSet")).view.refusing(Kind.POD.ref("ml", "web"), "a webhook says no");
        table.run(DRAIN);
        assertThat(table.after(Duration.ofMinutes(10)).message()).contains("pod ml/web: a webhook says no");
    }

    @Test
    void aPodThatNeverTerminatesIsNamed() {
        table.put(pod("ml", "web", "n1", "ReplicaSet").withMetadata("deletionTimestamp", TableView.START.toString()))
                .run(DRAIN);
        assertThat(table.after(Duration.ofMinutes(10)).message()).contains("pod ml/web does not terminate");
    }

    @Test
    void aTrainingJobIsWaitedForPastTheDeadline() {
        KubeObject training = pod("ml", "train", "n1", "");
        table.put(training).run("drain: {waitFor: {matchLabels: {app: train}}}, " + DRAIN);
        assertThat(table.after(Duration.ofDays(3)).message()).endsWith("waiting for ml/train to finish");

        table.patch(training, "{status: {phase: Succeeded}}");
        table.settle();
        assertThat(table.evicted).isEmpty();
        assertThat(table.waitingJobs()).hasSize(1);
    }

    @Test
    void waitingCanHaveADeadlineOfItsOwn() {
        table.put(pod("ml", "train", "n1", "")).run("drain: {waitFor: {}, waitTimeout: 2h}, " + DRAIN);
        assertThat(table.after(Duration.ofHours(2)).message()).contains("ml/train did not finish within 2h");
    }

    @Test
    void anAdministratorsCordonIsKept() {
        table.patch(table.get(Kind.NODE, "n1"), "{spec: {unschedulable: true}}");
        table.run(DRAIN);
        assertThat(table.agentSucceeds(Report.of("fine"))).isInstanceOf(Outcome.Settled.class);
        assertThat(table.isCordoned("n1")).isTrue();
    }

    @Test
    void aLaterOperationCanUndoAnEarlierOnesCordon() {
        table.run(workflow("{kubectlDrain: {}}"));
        table.put(Fixtures.object(
                        Kinds.OPERATION, "undo", workflow("nodeFilter: Head", "{kubectlUncordon: {nodes: [n2]}}")))
                .settle();
        assertThat(List.of(table.isCordoned("n1"), table.isCordoned("n2"))).containsExactly(true, false);
    }

    @Test
    void aNodeThatWasUncordonedIsDrainedAgainBeforeTheNextCommand() {
        table.run(workflow("nodeFilter: Head", "{kubectlDrain: {}}, {wait: {seconds: 60}}, {exec: {command: [x]}}"));
        table.patch(table.get(Kind.NODE, "n1"), "{spec: {unschedulable: false}}");
        KubeObject budget = budget("ml", "keep", "back", 0);
        table.put(pod("ml", "back", "n1", "ReplicaSet")).put(budget).after(Duration.ofMinutes(1));
        assertThat(table.isCordoned("n1")).isTrue();
        assertThat(table.waitingJobs()).isEmpty();

        table.patch(budget, "{status: {disruptionsAllowed: 1}}");
        table.settle();
        assertThat(table.evicted).containsExactly("back");
        assertThat(table.waitingJobs()).hasSize(1);
    }

    @Test
    void aPodThatComesBackToTheCordonedNodeIsNotEvictedForEver() {
        KubeObject budget = budget("ml", "keep", "slow", 0);
        table.put(pod("ml", "tolerant", "n1", "ReplicaSet"))
                .put(pod("ml", "slow", "n1", "ReplicaSet"))
                .put(budget)
                .run(DRAIN);
        table.after(Duration.ofSeconds(5));
        table.put(pod("ml", "replacement", "n1", "ReplicaSet")).patch(budget, "{status: {disruptionsAllowed: 1}}");
        table.settle();

        assertThat(table.evicted).containsExactly("tolerant", "slow");
        assertThat(table.waitingJobs()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"fail, false", "pass, true"})
    void aCordonIsTakenOverFromAFailureButNotFromASuccess(String end, boolean staysCordoned) {
        table.run(workflow("nodeFilter: Head", "{kubectlDrain: {}}, {" + end + ": {}}"));
        table.put(Fixtures.object(Kinds.OPERATION, "next", DRAIN)).settle();
        table.agentSucceeds(Report.of("fine"));
        assertThat(table.isCordoned("n1")).isEqualTo(staysCordoned);
    }

    @Test
    void aCordonThatSomeoneUndidAndMadeAgainIsTheirs() {
        table.run(workflow("{kubectlDrain: {}}, {fail: {}}"));
        table.patch(table.get(Kind.NODE, "n1"), "{spec: {unschedulable: null}}");
        table.settle();
        table.patch(table.get(Kind.NODE, "n1"), "{spec: {unschedulable: true}}");
        table.request(Requests.CANCEL, "no");
        assertThat(table.isCordoned("n1")).isTrue();
    }

    @Test
    void aNodeThatAnotherOperationHoldsIsNotUncordoned() {
        table.run(DRAIN);
        table.put(Fixtures.object(Kinds.TASK, "undo", "nodeName: n2, commands: [{kubectlUncordon: {nodes: [n1]}}]"))
                .settle();
        assertThat(table.outcome("undo").reason()).isEqualTo("NodeLocked");
        assertThat(table.isCordoned("n1")).isTrue();
    }
}
