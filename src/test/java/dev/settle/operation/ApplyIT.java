package dev.settle.operation;

import static dev.settle.operation.Fixtures.workflow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.host.Sha256;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Version;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ApplyIT extends Sandboxed {
    @Test
    void rehearsesAnUpgradeFromAMirrorAndCallsItSimulated() throws IOException {
        Version next = nextMinor();
        try (FileServer mirror = new FileServer()) {
            for (String program : List.of("kubeadm", "kubelet", "kubectl")) {
                byte[] content = ("new " + program).getBytes(StandardCharsets.UTF_8);
                mirror.serve("/" + next + "/bin/linux/amd64/" + program, content);
                mirror.serve(
                        "/" + next + "/bin/linux/amd64/" + program + ".sha256",
                        Sha256.of(content).getBytes(StandardCharsets.UTF_8));
            }
            Cli.Ran ran = operation("apply --upgrade " + next + " --release-url " + mirror.url("")
                            + " -l kubernetes.io/hostname=worker-2")
                    .exits(0);
            assertThat(ran.out()).contains("simulated: host commands were recorded and not run");
        }
        assertThat(ranOn("control-plane").stream().filter(line -> !line.startsWith("tar ")))
                .containsExactly(
                        "kubeadm version",
                        "kubeadm upgrade plan " + next,
                        "kubeadm upgrade apply " + next + " --yes",
                        "systemctl daemon-reload",
                        "systemctl restart kubelet");
        assertThat(ranOn("worker-2")).contains("kubeadm upgrade node");
        assertThat(ranOn("worker-1")).isEmpty();
        assertThat(cluster.nodeFolder("worker-2").resolve("usr/bin/kubelet")).hasContent("new kubelet");
        assertThat(operation("status").exits(0).out())
                .contains("└─ " + next + "-04-upgrade-worker: Succeeded", "2. kubeadmUpgradeNode: Simulated");
        assertNodesAreFree();
    }

    @Test
    void theExamplesRun() throws IOException {
        String upgrade = Files.readString(Path.of("examples/operation/upgrade.yaml"))
                .replace("v1.35.0", nextMinor().toString());
        cli.reading(upgrade)
                .run(
                        "operation",
                        "apply",
                        "-f",
                        "-",
                        "-f",
                        "examples/operation/renew.yaml",
                        "-f",
                        "examples/operation/workflow.yaml")
                .exits(0);

        assertThat(ranOn("control-plane")).contains("kubeadm certs renew apiserver");
        assertThat(ranOn("worker-2")).containsOnlyOnce("systemctl restart containerd", "kubeadm upgrade node");
        assertNodesAreFree();
    }

    @Test
    void mistakesExitWithTwoAndWriteNothing() {
        assertThat(apply("executionMode: dryrun, " + workflow("{pass: {}}"))
                        .exits(2)
                        .err())
                .contains("DryRun");
        assertThat(apply(workflow("nodeFilter: head", "{pass: {}}")).exits(2).err())
                .contains("Head");
        assertThat(apply(workflow("nodeSelector: {matchLabels: {a: b}}", "{pass: {}}"))
                        .exits(2)
                        .err())
                .contains("no node matches");
        assertThat(apply("upgrade: {kubernetesVersion: v1.34.x}").exits(2).err())
                .contains("is not a release");
        assertThat(apply(workflow("{pass: {}}"), "--mode", "DryRun").exits(2).err())
                .contains("--mode cannot be used with -f");
        assertThat(operation("apply --upgrade v1.20.0").exits(2).err()).contains("downgrade");
        assertThat(operation("apply --upgrade 1.34").exits(2).err()).contains("is not a release");
        assertThat(operation("apply --renew-certificates --mode dry").exits(2).err())
                .contains("DryRun");
        assertThat(operation("apply --renew-certificates --force").exits(2).err())
                .contains("go with --upgrade");
        assertThat(operation("apply").exits(2).err()).contains("give one of");
        assertThat(cli.with("SETTLE_AGENT_IMAGE", null)
                        .run("operation", "retry")
                        .exits(2)
                        .err())
                .contains("no operation is unfinished");

        assertThat(operation("status").exits(0).err()).contains("No operations found");
        assertThat(cluster.api().list(Source.of(Kind.LEASE).in(TestCluster.SYSTEM_NAMESPACE)))
                .isEmpty();
    }

    @Test
    void flagsResumeWhatIsUnfinishedAndOtherwiseStartAnew() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Cli.Running first = cli.start("operation", "apply", "--renew-certificates");
        first.awaitSaying("(backup): running");
        first.interrupt().exits(3);
        hold.release();

        operation("apply --renew-certificates").exits(0);
        assertThat(cluster.api().list(Kinds.OPERATIONS)).hasSize(1);
        assertThat(ranOn("control-plane")).hasSize(2);
        operation("apply --renew-certificates").exits(0);
        assertThat(ranOn("control-plane"))
                .filteredOn("kubeadm certs renew all"::equals)
                .hasSize(2);
    }

    @Test
    void aFinishedOperationWritesNothingAndNeedsRerunForANewSpec() {
        apply(workflow("{pass: {}}")).exits(0);
        KubeObject done = cluster.get(OP);
        assertThat(done.is("Complete")).isTrue();
        assertThat(cluster.api().list(Kinds.TASKS)).hasSize(3).allMatch(task -> task.is("Complete"));

        apply(workflow("{pass: {}}")).exits(0);
        assertThat(cluster.get(OP).resourceVersion()).isEqualTo(done.resourceVersion());
        assertThat(apply(workflow("{fail: {}}")).exits(2).err()).contains("--rerun");
        apply(workflow("{fail: {}}"), "--rerun").exits(1);
    }

    @Test
    void aPlanAndADryRunStartNoCommand() {
        String upgrade = "apply --upgrade " + nextMinor();
        assertThat(operation(upgrade + " --dry-run").exits(0).out())
                .contains("kubeadm upgrade apply " + nextMinor() + " --yes");
        assertThat(cli.run("plan", "-f", "examples/operation/workflow.yaml")
                        .exits(0)
                        .out())
                .contains("2. systemctl restart containerd");
        assertThat(cluster.jobsCreated()).isEmpty();

        String before = node("worker-1").resourceVersion();
        assertThat(operation(upgrade + " --mode DryRun").exits(0).out()).contains("simulated dry run");
        assertThat(ranOn("control-plane")).isEmpty();
        assertThat(node("worker-1").resourceVersion()).isEqualTo(before);
    }

    @Test
    void aGroupRunsByItself() {
        KubeObject group = Fixtures.object(
                Kinds.GROUP, "alone", "nodeFilter: Tail, template: {spec: {commands: [{exec: {command: [uptime]}}]}}");
        cli.reading(Json.text(group)).run("apply", "-f", "-").exits(0);

        assertThat(Stream.of("control-plane", "worker-1", "worker-2")
                        .map(node -> ranOn(node).size()))
                .containsExactly(0, 1, 1);
        assertThat(operation("status runtimetaskgroup/alone -o json")
                        .exits(0)
                        .json()
                        .path("items"))
                .hasSize(3);
    }
}
