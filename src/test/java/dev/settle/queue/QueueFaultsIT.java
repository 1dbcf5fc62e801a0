package dev.settle.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class QueueFaultsIT {
    /** A one-shot sync watches nothing, so only the faults of writes reach it. */
    private static final List<Fault> FAULTS =
            List.of(Fault.NONE, Fault.CRASH, Fault.LOST_REPLY, Fault.CONFLICT, Fault.THROTTLED, Fault.SERVER_ERROR);

    @TestFactory
    Stream<DynamicTest> collectingLosesNoHistory() {
        return FaultHarness.check(0, FAULTS, () -> new FaultHarness.Scenario() {
            @Override
            public List<Object> prepare(TestCluster cluster) {
                cluster.script(pod -> pod.name().startsWith("busy"), Behaviour.hold());
                Scene scene = new Scene(cluster);
                scene.finished("one");
                scene.finished("two");
                scene.running(Fixtures.job("busy", 1, "cpu: 1"));
                return List.of("queue", "sync", "--collect");
            }

            @Override
            public Object endState(TestCluster cluster) {
                Scene scene = new Scene(cluster);
                List<String> jobs = Scene.jobs(scene.cli());
                assertThat(jobs).containsExactly("busy running", "one succeeded deleted", "two succeeded deleted");
                assertThat(List.of("busy", "one", "two"))
                        .filteredOn(scene::hasJob)
                        .containsExactly("busy");
                return jobs;
            }
        });
    }
}
