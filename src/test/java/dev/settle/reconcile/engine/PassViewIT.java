package dev.settle.reconcile.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.testing.TestCluster;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PassViewIT {
    private final TestCluster cluster = TestCluster.fresh();

    @Test
    void anObjectThatGoesDuringADecisionIsThereUntilItsEnd() {
        Source maps = Source.of(Kind.CONFIG_MAP).in(cluster.namespace());
        KubeObject map = cluster.api().create(KubeObject.of(Kind.CONFIG_MAP.ref(cluster.namespace(), "a")));
        try (Caches caches = new Caches(cluster.api(), false)) {
            Settings settings = Settings.of(TestCluster.SYSTEM_NAMESPACE, Optional.empty());
            PassView view = new PassView(cluster.api(), caches, settings, new Memory(), ref -> {});

            Optional<KubeObject> second = view.deciding(() -> {
                assertThat(view.get(maps, "a")).isPresent();
                caches.deleted(map);
                return view.get(maps, "a");
            });

            assertThat(second).isPresent();
            assertThat(view.get(maps, "a")).isEmpty();
        }
    }
}
