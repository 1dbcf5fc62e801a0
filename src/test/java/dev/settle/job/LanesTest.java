package dev.settle.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.TableView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LanesTest {
    private static final Kind RUN = new Kind("example.test", "v1", "Run", "runs", true);

    @Test
    void eachRunIsCancelledBeforeTheOneThatItWaitsForWhateverTheirNames() {
        List<KubeObject> runs = new ArrayList<>(
                IntStream.range(0, 5000).mapToObj(i -> run("run-" + i)).toList());
        Collections.shuffle(runs, new Random(1));
        List<KubeObject> listed = new ArrayList<>(Lanes.of(runs, 3));
        listed.sort(Comparator.comparing(KubeObject::name));

        Set<String> cancelled = new HashSet<>();
        for (KubeObject run : Lanes.lastFirst(listed)) {
            assertThat(cancelled.contains(run.text("/spec/after"))).isFalse();
            assertThat(cancelled.add(run.name())).isTrue();
        }
        assertThat(cancelled).hasSize(5000);
    }

    @Test
    void runsThatWaitForEachOtherCanBeCancelled() {
        assertThat(Lanes.lastFirst(List.of(after("a", "b"), after("b", "a")))).hasSize(2);
    }

    @Test
    void aRunThatIsNotThereIsAwaitedForAMoment() {
        KubeObject run = after("b", "a");
        TableView view = new TableView();

        assertThat(Lanes.ahead(run, view, any -> true, any -> true)).contains(RUN.ref("ci", "a"));
        assertThat(Lanes.ahead(run, view.at(TableView.START.plusSeconds(10)), any -> true, any -> true))
                .isEmpty();
    }

    private static KubeObject run(String name) {
        return KubeObject.of(RUN.ref("ci", name), "spec", Map.of()).withMetadata("creationTimestamp", TableView.START);
    }

    private static KubeObject after(String name, String other) {
        return run(name).with("spec", Map.of("after", other));
    }
}
