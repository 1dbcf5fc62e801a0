package dev.settle.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SandboxNodesTest {
    @Test
    void aCopyKeepsWhatDescribesTheNodeAndLosesWhatWouldReachIt() {
        KubeObject copy = SandboxNodes.joining(copied("""
                apiVersion: v1
                kind: List
                items:
                - apiVersion: v1
                  kind: Node
                  metadata: {name: gpu-1, uid: abc, resourceVersion: "7", finalizers: [example.test/keep], labels: {pool: gpu}}
                  spec: {taints: [{key: gpu, effect: NoSchedule}]}
                  status:
                    addresses: [{type: InternalIP, address: 192.0.2.7}]
                    nodeInfo: {kubeletVersion: v1.31.2, architecture: arm64}
                """).get(0), "v1.34.3", 1234);

        assertThat(copy.label("pool")).contains("gpu");
        assertThat(copy.text("/spec/taints/0/key")).isEqualTo("gpu");
        assertThat(copy.text("/status/nodeInfo/kubeletVersion")).isEqualTo("v1.31.2");
        assertThat(copy.json().toString()).doesNotContain("192.0.2.7", "abc", "resourceVersion", "finalizers");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {apiVersion: v1, kind: Pod, metadata: {name: a}}      | nodes.yaml:1: this is not a Node
            NAME STATUS ROLES AGE VERSION                         | this is not a Node
            {apiVersion: v1, kind: Node, metadata: {name: ../up}} | is not a node's name
            """)
    void whatIsNotANodeIsRefused(String saved, String message) {
        assertThatThrownBy(() -> copied(saved))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aCountHasOneControlPlaneNodeWhichTakesPodsIfItIsAlone() {
        assertThat(SandboxNodes.counting(3))
                .extracting(KubeObject::name)
                .containsExactly("control-plane", "worker-1", "worker-2");
        assertThat(SandboxNodes.counting(1))
                .singleElement()
                .matches(node -> node.at("/spec/taints").isEmpty());
        assertThatThrownBy(() -> SandboxNodes.counting(0)).hasMessageContaining("from 1 to 10000");
    }

    private static List<KubeObject> copied(String saved) {
        return SandboxNodes.copiedFrom(Manifests.parse(saved, "nodes.yaml"));
    }
}
