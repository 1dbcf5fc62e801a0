package dev.settle.shim;

import static dev.settle.shim.Shims.file;
import static dev.settle.shim.Shims.rolling;
import static dev.settle.shim.Shims.shim;

import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ShimFaultsIT {
    @TestFactory
    Stream<DynamicTest> install() {
        return FaultHarness.check(0, () -> cluster -> {
            select(cluster, "control-plane", "worker-1", "worker-2");
            return List.of("shim", "install", "-f", file(shim(Shims.URL)));
        });
    }

    @TestFactory
    Stream<DynamicTest> upgradeAndRemovalFromANodeThatLeft() {
        return FaultHarness.check(0, () -> cluster -> {
            installOnWorkers(cluster);
            cluster.label("worker-2", Map.of("wasm", "false"));
            return List.of("apply", "-f", file(shim(Shims.URL + "?v=2", "rolloutStrategy", rolling(1))));
        });
    }

    @TestFactory
    Stream<DynamicTest> uninstall() {
        return FaultHarness.check(0, () -> cluster -> {
            installOnWorkers(cluster);
            return List.of("shim", "uninstall", Shims.NAME, "--ignore-not-found");
        });
    }

    private static void installOnWorkers(TestCluster cluster) {
        select(cluster, "worker-1", "worker-2");
        Cli.in(cluster.environment()).run("apply", "-f", file(shim(Shims.URL))).exits(0);
    }

    private static void select(TestCluster cluster, String... nodes) {
        cluster.script(pod -> true, Behaviour.succeed("done"));
        List.of(nodes).forEach(node -> cluster.label(node, Map.of("wasm", "true")));
    }
}
