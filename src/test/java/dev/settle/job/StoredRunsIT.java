package dev.settle.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoredRunsIT {
    final TestCluster cluster = TestCluster.fresh();

    @Test
    void oneThatSomeoneElseDeletedFirstDoesNotSpareTheRest() {
        List<KubeObject> old =
                Stream.of("gone", "replaced", "last").map(this::create).toList();
        StoredRuns.delete(cluster.api(), old.subList(0, 2));
        create("replaced");

        StoredRuns.delete(cluster.api(), old);

        assertThat(StoredRuns.list(
                        cluster.api(),
                        Source.of(Kind.CONFIG_MAP).in(cluster.namespace()).managed()))
                .map(KubeObject::name)
                .containsExactly("replaced");
    }

    private KubeObject create(String name) {
        return cluster.api()
                .create(KubeObject.of(Kind.CONFIG_MAP.ref(cluster.namespace(), name))
                        .managed());
    }
}
