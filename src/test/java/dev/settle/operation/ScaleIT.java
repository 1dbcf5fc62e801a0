package dev.settle.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScaleIT extends Sandboxed {
    private static final int NODES = 40;

    @Test
    void aNodeCostsThreeWritesAndNoRead() {
        cluster.nodes(1, NODES - 1);
        cli.run("controller", "install", "--crds-only").exits(0);
        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            proxy.cli(cluster)
                    .reading(manifest(Fixtures.workflow("{pass: {}}")))
                    .run("operation", "apply", "-f", "-")
                    .exits(0);

            List<FaultyProxy.Seen> requests = proxy.requests();
            assertThat(requests)
                    .filteredOn(request -> request.isWrite() && request.path().contains("/runtimetasks"))
                    .hasSize(2 * NODES);
            assertThat(requests)
                    .filteredOn(request -> request.body().contains("CommandCompleted"))
                    .hasSize(NODES);
            assertThat(requests)
                    .filteredOn(request -> request.isWrite() && request.path().contains("/nodes"))
                    .isEmpty();
            assertThat(requests).filteredOn(request -> !request.isWrite()).hasSizeLessThan(NODES / 2);
        }
    }
}
