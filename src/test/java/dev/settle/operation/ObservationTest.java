package dev.settle.operation;

import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.agent.Request;
import dev.settle.operation.model.Controls;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskStatus;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.ControlPlane;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** An agent's word is not enough, and an agent that is lost is not a failure. */
class ObservationTest {
    private static final Report AT_NEW = Report.of("done", Optional.of(Version.parse("v1.34.3")));
    private static final String KUBELET = workflow("{upgradeKubeletAndKubeactl: {kubernetesVersion: v1.34.3}}");

    @Test
    void aNodeIsDoneWhenItIsReadyAtTheNewVersionWithItsGpus() {
        Tabletop table = new Tabletop("n1");
        KubeObject node = table.get(Kind.NODE, "n1");
        table.patch(node, "{status: {allocatable: {cpu: '8', nvidia.com/gpu: '4'}}}");
        table.run(KUBELET);
        assertThat(table.agentSucceeds(AT_NEW).message()).endsWith("n1 does not report v1.34.3");

        table.patch(node, "{status: {nodeInfo: {kubeletVersion: v1.34.3}, allocatable: {nvidia.com/gpu: '0'}}}");
        table.setReady("n1", false);
        assertThat(table.settle().message()).endsWith("n1 is not Ready");
        table.setReady("n1", true);
        assertThat(table.after(Duration.ofMinutes(9)).message()).endsWith("n1 has 0 of its 4 nvidia.com/gpu");

        table.patch(node, "{status: {allocatable: {nvidia.com/gpu: '4'}}}");
        assertThat(table.settle()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aNodeThatNeverShowsTheVersionFails() {
        Tabletop table = new Tabletop("n1");
        table.run(KUBELET);
        table.agentSucceeds(AT_NEW);
        assertThat(table.after(Duration.ofMinutes(10)).message()).contains("does not report v1.34.3 after 10m");
    }

    @Test
    void aRenewalIsDoneWhenTheStaticPodHasRestarted() {
        Tabletop table = new Tabletop("cp1");
        table.run("renewCertificates: {}");
        table.agentSucceeds(Report.of("saved"));
        String id = table.waitingRequest().id();
        assertThat(table.agentSucceeds(new Report("renewed", null, null, List.of("kube-apiserver"), false))
                        .message())
                .endsWith("kube-apiserver on cp1 has not restarted");

        table.put(Fixtures.apiServer("cp1", "v1.33.4").withAnnotations(Map.of(Report.RESTART_MARK, id)));
        assertThat(table.settle()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void anUpgradeWhoseCommandsWereSkippedIsNoSuccess() {
        Tabletop table = new Tabletop("cp1");
        Outcome outcome = table.run("upgrade: {kubernetesVersion: v1.34.3}");
        while (!table.waitingJobs().isEmpty()) {
            table.agentEnds(1, "broken");
            outcome = table.request(
                    Controls.SKIP,
                    TaskStatus.stepId(Standing.openTasks(table.view).get(0)));
        }
        assertThat(outcome.reason()).isEqualTo("NotUpgraded");
        assertThat(outcome.message()).contains("v1.33.4 on cp1");
    }

    @Test
    void anUpgradeStopsAtItsPreflightIfADrainWouldBeRefused() {
        Tabletop table = new Tabletop("cp1");
        table.put(Fixtures.pod("ml", "bare", "cp1", ""));
        assertThat(table.run("upgrade: {kubernetesVersion: v1.34.3}").message())
                .contains("(preflight) failed", "ml/bare");
        assertThat(table.all(Kind.JOB)).isEmpty();
    }

    @Test
    void kubeProxyIsConfirmedAndNotAssumed() {
        Tabletop table = new Tabletop("cp1");
        KubeObject proxy = KubeObject.of(
                ControlPlane.DAEMON_SET.ref("kube-system", "kube-proxy"),
                "spec",
                Fixtures.yaml("{template: {spec: {containers: [{image: 'kube-proxy:v1.33.4'}]}}}"));
        table.put(proxy).run(workflow("{kubeadmUpgradeKubeProxy: {kubernetesVersion: v1.34.3}}"));
        assertThat(table.after(Duration.ofMinutes(1)).message()).contains("still has the image kube-proxy:v1.33.4");

        table.patch(proxy, "{spec: {template: {spec: {containers: [{image: 'kube-proxy:v1.34.3'}]}}}}");
        assertThat(table.request(Requests.RETRY, "1")).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aKilledAgentIsFollowedByOneWithTheSameJournal() {
        Tabletop table = new Tabletop("n1");
        table.run(workflow("{exec: {command: [x]}}"));
        Request first = table.waitingRequest();
        table.agentEnds(137, "");

        assertThat(table.waitingRequest()).isEqualTo(first);
        assertThat(table.agentSucceeds(Report.of("fine"))).isInstanceOf(Outcome.Settled.class);
        assertThat(table.events).containsExactly("CommandCompleted");
    }

    @Test
    void aNodeThatFallsSilentIsNotWaitedForWithoutEnd() {
        Tabletop table = new Tabletop("n1");
        table.run(KUBELET);
        KubeObject job = table.waitingJobs().get(0);
        table.put(KubeObject.of(Kind.POD.ref(job.namespace(), "agent"), "status", Map.of("phase", "Running"))
                .ownedBy(job));
        table.setReady("n1", false);

        assertThat(table.after(Duration.ofMinutes(14)).message()).endsWith("as far as is known: n1 is not Ready");
        assertThat(table.after(Duration.ofMinutes(1))).isInstanceOf(Outcome.Failed.class);
    }

    @Test
    void agentsAreNotSentWithoutEnd() {
        Tabletop table = new Tabletop("n1");
        Outcome outcome = table.run(workflow("{exec: {command: [x]}}"));
        while (!table.waitingJobs().isEmpty()) {
            outcome = table.agentEnds(137, "");
        }
        assertThat(outcome.message()).contains("4 agents were lost, so the command's result is unknown");
    }

    @Test
    void anAgentThatCannotStartFailsAndItsJobIsRemoved() {
        Tabletop table = new Tabletop("n1");
        table.setReady("n1", false);
        table.run(workflow("{exec: {command: [x]}}"));
        assertThat(table.after(Duration.ofMinutes(2)).message()).contains("the agent did not start: n1 is not Ready");
        assertThat(table.all(Kind.JOB)).isEmpty();
    }

    @Test
    void theOnlyApiServerMustShowItself() {
        Tabletop table = new Tabletop("cp1");
        table.run(workflow("{kubeadmUpgradeNode: {}}"));
        table.view.without(Kind.POD.ref("kube-system", "kube-apiserver-cp1"));
        assertThat(table.agentSucceeds(AT_NEW).message()).endsWith("cp1 shows no API server");
    }
}
