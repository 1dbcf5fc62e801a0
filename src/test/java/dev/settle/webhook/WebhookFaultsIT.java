package dev.settle.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.FaultHarness;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Whatever goes wrong on the way to the API server, the receiver gets each event, signed and in order. */
class WebhookFaultsIT {
    @TempDir
    Path folder;

    private final class FailingTest implements FaultHarness.Scenario {
        private final Receiver receiver = new Receiver();

        @Override
        public List<Object> prepare(TestCluster cluster) throws IOException {
            Hooks hooks = new Hooks(cluster, receiver);
            String setting =
                    hooks.manifest(cluster.namespace(), "events: [start-test, end-test-failed, become-test-down]")
                            + "---\n" + Work.TEST;
            hooks.cli().reading(setting).run("apply", "-f", "-").exits(0);
            cluster.script(pod -> true, Behaviour.fail(1, "wrong"));
            return List.of("apply", "-f", Files.writeString(folder.resolve("run.yaml"), Work.RUN));
        }

        @Override
        public Object endState(TestCluster cluster) {
            receiver.close();
            // A crash may repeat the request that was under way, but no earlier one.
            List<Receiver.Request> got = new ArrayList<>();
            for (Receiver.Request request : receiver.accepted()) {
                assertThat(request.isSignedWith(Fixtures.KEY)).isTrue();
                if (got.isEmpty() || !got.get(got.size() - 1).id().equals(request.id())) {
                    got.add(request);
                }
            }
            assertThat(got)
                    .map(Receiver.Request::type)
                    .containsExactly("start-test", "end-test-failed", "become-test-down");
            return cluster.get(Hooks.ref(cluster.namespace()))
                    .at("/status/delivered")
                    .asInt();
        }
    }

    @TestFactory
    Stream<DynamicTest> theEventsOfAFailingTest() {
        return FaultHarness.check(1, FailingTest::new);
    }
}
