package dev.settle.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.Source;
import dev.settle.host.FolderHost;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.TaskStatus;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class FaultsIT {
    /** The lock, the control plane's turn, a cordon, an eviction, an agent and two groups, in as few writes as will do. */
    @TestFactory
    Stream<DynamicTest> everyCommandRunsOnceAndNothingIsLeftHeld() {
        String spec = "drain: {force: true}, custom: {workflow: ["
                + Fixtures.entry(
                        "first",
                        "nodeFilter: Head",
                        "{kubectlDrain: {}}, {exec: {command: [once]}}, {kubectlUncordon: {}}")
                + ", "
                + Fixtures.entry("second", Sandboxed.WORKER_1, "{pass: {}}") + "]}";
        return FaultHarness.check(0, () -> new FaultHarness.Scenario() {
            @Override
            public List<Object> prepare(TestCluster cluster) throws IOException {
                cluster.api().create(Fixtures.pod(cluster.namespace(), "web", "control-plane", ""));
                Path file = Files.writeString(
                        cluster.kubeconfig().resolveSibling("operation.json"), Sandboxed.manifest(spec));
                return List.of("operation", "apply", "-f", file);
            }

            @Override
            public Object endState(TestCluster cluster) throws IOException {
                assertThat(new FolderHost(cluster.nodeFolder("control-plane"), Map.of()).commands())
                        .singleElement()
                        .asString()
                        .endsWith(" once");
                assertThat(cluster.api().list(Source.of(Kind.POD).in(cluster.namespace())))
                        .isEmpty();
                assertThat(cluster.api().get(Kind.LEASE.ref(TestCluster.SYSTEM_NAMESPACE, "settle-control-plane")))
                        .isEmpty();
                return cluster.api().list(Kinds.TASKS).stream()
                        .map(task -> TaskStatus.of(task).results())
                        .toList();
            }
        });
    }
}
