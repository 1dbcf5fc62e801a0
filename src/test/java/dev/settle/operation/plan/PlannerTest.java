package dev.settle.operation.plan;

import static dev.settle.operation.Fixtures.apiServer;
import static dev.settle.operation.Fixtures.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.operation.Fixtures;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.Version;
import dev.settle.reconcile.View;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    /** @param nodes such as {@code cp1=1.33.4/1.34.3}: the kubelet's version, and the API server's if it differs */
    private static TableView cluster(String nodes) {
        TableView view = new TableView();
        for (String described : nodes.split(" ", -1)) {
            String[] parts = described.split("[=/]", -1);
            view.with(node(parts[0], "v" + parts[1]).withLabels(Map.of("name", parts[0])));
            if (parts[0].startsWith("cp")) {
                view.with(apiServer(parts[0], "v" + parts[parts.length - 1]));
            }
        }
        return view;
    }

    private static Plan plan(String spec, View view) throws Refusal {
        return Planner.plan(OperationSpec.of(Fixtures.object(Kinds.OPERATION, "op", spec)), view);
    }

    private static List<String> groups(Plan plan) {
        return plan.groups().stream()
                .map(group -> group.order() + "-" + group.name() + " " + String.join(",", plan.nodes(group)))
                .toList();
    }

    @Test
    void upgradesInTheDocumentedOrder() throws Refusal {
        Plan plan = plan(
                "upgrade: {kubernetesVersion: 1.34.3, upgradeKubeProxyAtLast: true}",
                cluster("w1=1.33.4 cp2=1.33.4 cp1=1.33.4 cp3=1.33.4"));

        assertThat(groups(plan))
                .containsExactly(
                        "00-preflight cp1,cp2,cp3,w1",
                        "v1.34.3-00-backup cp1,cp2,cp3,w1",
                        "v1.34.3-01-upgrade-apply cp1",
                        "v1.34.3-02-upgrade-cp cp2,cp3",
                        "v1.34.3-03-upgrade-kube-proxy cp1",
                        "v1.34.3-04-upgrade-worker w1");
        assertThat(plan.groups().get(2).template().spec().commands())
                .extracting(command -> command.type().key())
                .containsExactly(
                        "upgradeKubeadm",
                        "kubeadmUpgradeApply",
                        "kubectlDrain",
                        "upgradeKubeletAndKubeactl",
                        "kubectlUncordon");
        assertThat(plan.groups().get(5).template().spec().commands())
                .extracting(command -> command.type().key())
                .containsExactly(
                        "upgradeKubeadm",
                        "kubeadmUpgradeNode",
                        "kubectlDrain",
                        "upgradeKubeletAndKubeactl",
                        "kubectlUncordon");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cp1=1.0.0                    | v1.0.0  |         | ''
            cp1=1.0.0                    | v1.1.0  |         | v1.1.0
            cp1=1.0.0                    | v1.2.1  |         | v1.1.0 v1.2.1
            cp1=1.0.0                    | v1.5.2  |         | v1.1.0 v1.2.0 v1.3.0 v1.4.0 v1.5.2
            cp1=1.8.1                    | v1.11.0 |         | v1.9.0 v1.10.0 v1.11.0
            cp1=1.33.4                   | v1.33.9 |         | v1.33.9
            cp1=1.32.2                   | v1.34.3 | v1.33.7 | v1.33.7 v1.34.3
            cp1=1.33.7                   | v1.34.3 | v1.33.7 | v1.34.3
            cp1=1.33.4 w1=1.31.0         | v1.34.3 |         | v1.33.4 v1.34.3
            cp1=1.33.4 w1=1.33.1         | v1.34.3 |         | v1.34.3
            cp1=1.33.4 cp2=1.32.0        | v1.34.3 |         | v1.33.4 v1.34.3
            """)
    void goesOneMinorAtATime(String nodes, String target, String via, String hops) throws Refusal {
        Plan plan = plan(
                "upgrade: {kubernetesVersion: " + target + ", via: [" + (via == null ? "" : via) + "]}",
                cluster(nodes));
        assertThat(plan.groups().stream()
                        .flatMap(group -> Version.find(group.order()).stream())
                        .distinct()
                        .map(Version::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(hops);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cp1=1.34.3 w1=1.34.3 w2=1.33.4  | v1.34.3-04-upgrade-worker w2
            cp1=1.33.4 cp2=1.34.3           | v1.34.3-02-upgrade-cp cp1
            cp1=1.33.4 cp2=1.33.4/1.34.3    | v1.34.3-01-upgrade-apply cp2; v1.34.3-02-upgrade-cp cp1
            """)
    void plansOnlyWhatIsLeft(String nodes, String left) throws Refusal {
        assertThat(groups(plan("upgrade: {kubernetesVersion: v1.34.3}", cluster(nodes))).stream()
                        .skip(2))
                .containsExactly(left.split("; ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cp1=1.34.3            | upgrade: {kubernetesVersion: v1.33.4}                  | would be a downgrade: cp1 is at v1.34.3
            cp1=1.34.3            | upgrade: {kubernetesVersion: v1.34.2}                  | would be a downgrade
            cp1=1.33.4/1.34.3     | upgrade: {kubernetesVersion: v1.33.9}                  | would be a downgrade
            cp1=1.33.4            | upgrade: {kubernetesVersion: v2.0.0}                   | another major
            cp1=1.33.4            | upgrade: {kubernetesVersion: v1.43.3}                  | 10 minors ahead
            cp1=1.33.4 cp2=1.31.0 | upgrade: {kubernetesVersion: v1.34.3}                  | more than one minor apart
            cp1=1.33.4 w1=1.34.0  | upgrade: {kubernetesVersion: v1.34.3}                  | newer than the API server
            cp1=1.33.4 w1=1.29.0  | upgrade: {kubernetesVersion: v1.34.3}                  | more than 3 minors behind v1.33.4
            cp1=1.32.0            | upgrade: {kubernetesVersion: v1.34.3, local: true}     | serve one release
            cp1=1.32.0            | upgrade: {kubernetesVersion: v1.34.3, via: [v1.35.0]}  | via v1.35.0 is not on the way
            w1=1.33.4             | upgrade: {kubernetesVersion: v1.34.3}                  | no node has the label
            w1=1.33.4             | renewCertificates: {}                                  | no node has the label
            cp1=1.33.4 w1=1.33.4  | 'upgrade: {kubernetesVersion: v1.34.3}, workers: {selector: {matchLabels: {name: w9}}}' | no worker matches name=w9
            cp1=1.33.4 w1=1.33.4 w2=1.30.0 | 'upgrade: {kubernetesVersion: v1.34.3}, workers: {selector: {matchLabels: {name: w1}}}' | w2 is at v1.30.0, more than 3 minors behind v1.34.3
            """)
    void refuses(String nodes, String spec, String why) {
        assertThatThrownBy(() -> plan(spec, cluster(nodes)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(why);
    }

    @Test
    void aSelectorPicksCanaries() throws Refusal {
        String spec = "upgrade: {kubernetesVersion: v1.34.3}, workers: {selector: {matchLabels: {name: w2}}}";
        assertThat(plan(spec, cluster("cp1=1.33.4 w1=1.33.4 w2=1.33.4")).allNodes())
                .containsExactly("cp1", "w2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            matchLabels: {node-role.kubernetes.io/master: ""}                                  | cp1
            matchExpressions: [{key: node-role.kubernetes.io/master, operator: DoesNotExist}]  | w1
            """)
    void theOldControlPlaneLabelKeepsItsMeaning(String selector, String node) throws Refusal {
        String spec = Fixtures.workflow("nodeSelector: {" + selector + "}", "{pass: {}}");
        assertThat(plan(spec, cluster("cp1=1.33.4 w1=1.33.4")).allNodes()).containsExactly(node);
    }

    @Test
    void aPlanThatCouldOutgrowEtcdIsRefused() {
        TableView view = cluster("cp1=1.33.4");
        IntStream.range(0, 2000).forEach(i -> view.with(node("n".repeat(240) + i, "v1.33.4")));
        assertThatThrownBy(() -> plan("upgrade: {kubernetesVersion: v1.34.3}", view))
                .hasMessageContaining("larger than 800 KiB");
    }

    @Test
    void thePreviewShowsCommandsWorkloadsAndObstacles() throws Refusal {
        TableView view = cluster("cp1=1.32.1 w1=1.32.1")
                .with(
                        Fixtures.pod("ml", "web", "w1", "StatefulSet"),
                        Fixtures.budget("ml", "keep", "web", 0),
                        Fixtures.pod("ml", "bare", "w1", ""));
        String spec = "upgrade: {kubernetesVersion: v1.34.3, releaseURL: 'http://mirror.test/k8s/'}";

        assertThat(new Preview(Fixtures.object(Kinds.OPERATION, "op", spec), view)
                        .operation(plan(spec, view))
                        .lines())
                .contains(
                        "now: v1.32.1 on cp1, w1",
                        "hops: v1.33.0, then v1.34.3",
                        "  1. install http://mirror.test/k8s/v1.33.0/bin/linux/ARCH/kubeadm, checked against its .sha256",
                        "     kubeadm upgrade apply v1.34.3 --yes",
                        "evicts: 1 pod of StatefulSet ml/owner",
                        "would block: pod ml/web is held by disruption budget ml/keep, which allows no disruption now")
                .anyMatch(line -> line.startsWith("would block: pod ml/bare has no controller"));
    }
}
