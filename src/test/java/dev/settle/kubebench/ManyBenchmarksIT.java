package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.TestCluster;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManyBenchmarksIT {
    private static final int BENCHMARKS = 12;

    final TestCluster cluster = TestCluster.fresh();

    @Test
    void noBenchmarkCostsAListOfItsOwn() {
        cluster.script(pod -> true, Behaviour.succeed("{\"m\": 1}"));
        String files = IntStream.range(0, BENCHMARKS)
                .mapToObj(i -> "---\n" + Benchmarks.manifest("b" + i, "tasks: [{name: a, container: {image: i}}]"))
                .collect(Collectors.joining());

        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            Cli.Ran ran = proxy.cli(cluster)
                    .reading(files)
                    .run("kubebench", "run", "-f", "-", "--engine", "jobs", "--parallel", 6, "-o", "json")
                    .exits(0);

            assertThat(proxy.requests())
                    .filteredOn(request -> !request.isWrite() && request.path().matches(".*/kubebenchjobs(\\?.*)?"))
                    .hasSizeBetween(1, 8);
            // results reads only some fields of each job, and run has them whole.
            assertThat(proxy.cli(cluster)
                            .run("kubebench", "results", "-o", "json")
                            .exits(0)
                            .json())
                    .isEqualTo(ran.json());
        }
    }
}
