package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Termination;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class KubebenchFaultsIT {
    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> twoTrialsThatPassAnOutput() {
        String spec = """
                tasks:
                  - name: a
                    container: {image: i, command: [x]}
                    outputs: {parameters: [{name: o, globalName: g, valueFrom: {path: /o}}]}
                  - {name: b, dependencies: [a], container: {image: i, args: ["{{workflow.outputs.parameters.g}}"]}}
                """;
        return FaultHarness.check(
                0,
                () -> new Run(
                        spec,
                        2,
                        cluster -> {
                            cluster.script((pod, container) ->
                                    Behaviour.succeed("{\"m\": " + pod.text("/spec/containers/0/args/0") + "}"));
                            cluster.script(
                                    Benchmarks.stage("a"), Behaviour.succeed(Termination.encode(Map.of("o", "7"))));
                        },
                        "Succeeded,2,7,"));
    }

    @TestFactory
    Stream<DynamicTest> aWorkloadThatFailsAndIsCleanedUp() {
        String spec = Benchmarks.resourceTask("{autoWatch: {}, autoDelete: true}", Benchmarks.workload("w"));
        return FaultHarness.check(
                1,
                () -> new Run(
                        spec,
                        1,
                        cluster -> {
                            new Bench(cluster).allowEverything();
                            cluster.script(Benchmarks.anyCopy(), Behaviour.fail(1, "{\"m\": 3}"));
                        },
                        "Failed,1,3,"));
    }

    private final class Run implements FaultHarness.Scenario {
        private final String spec;
        private final int repeat;
        private final Consumer<TestCluster> scene;
        private final String expected;

        Run(String spec, int repeat, Consumer<TestCluster> scene, String expected) {
            this.spec = spec;
            this.repeat = repeat;
            this.scene = scene;
            this.expected = expected;
        }

        @Override
        public List<Object> prepare(TestCluster cluster) throws IOException {
            scene.accept(cluster);
            Path file = Files.writeString(folder.resolve("bench.yaml"), Benchmarks.manifest("bench", spec));
            return List.of("kubebench", "run", "-f", file, "--engine", "jobs", "--run-id", "r", "--repeat", repeat);
        }

        @Override
        public Object endState(TestCluster cluster) {
            Bench bench = new Bench(cluster);
            assertThat(bench.cli().run("kubebench", "results", "-o", "csv").out())
                    .contains(expected);
            assertThat(bench.created(Kind.JOB)).isEmpty();
            return bench.all(Kubebench.KIND).stream()
                    .map(job -> job.text("/status/message"))
                    .toList();
        }
    }
}
