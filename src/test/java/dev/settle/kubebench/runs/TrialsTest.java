package dev.settle.kubebench.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.kubebench.Benchmarks;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialsTest {
    private static final KubeObject BENCHMARK = Benchmarks.job(
            "arguments: {parameters: [{name: a, value: '0'}, {name: b, default: '0'}, {name: c, value: fixed}]}");

    @Test
    void repeatsGoRoundTheGridInLanes() {
        List<KubeObject> trials =
                new Trials("r", Grid.parse(List.of("a=1,2", "b=x,y\\,z,")), 2, 4).of(List.of(BENCHMARK));
        List<String> points = trials.stream()
                .map(trial -> String.join(
                        "/", trial.spec(KubebenchSpec.class).parameters().values()))
                .toList();

        assertThat(points.subList(0, 6))
                .containsExactly("1/x/fixed", "1/y,z/fixed", "1//fixed", "2/x/fixed", "2/y,z/fixed", "2//fixed")
                .isEqualTo(points.subList(6, 12));
        assertThat(trials)
                .extracting(trial -> trial.text("/spec/after"))
                .startsWith("", "", "", "", "bench-r-01", "bench-r-02");
    }

    @Test
    void longNamesStayValidAndApart() {
        KubeObject wordy = BENCHMARK.withMetadata("name", "x".repeat(100));

        assertThat(Stream.of("r1", "r2")
                        .flatMap(id -> new Trials(id, Grid.parse(List.of()), 11, 1).of(List.of(wordy)).stream()))
                .extracting(KubeObject::name)
                .doesNotHaveDuplicates()
                .allMatch(Names::isDnsLabel);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "aa=1 | 1 | did you mean \"a\"",
                "a | 1 | takes NAME=VALUE",
                "a=1,1 | 1 | twice",
                "a=1,2 | 501 | more than 1000",
                "a=1 | 0 | 1 or more"
            })
    void refuses(String parameter, int repeat, String message) {
        assertThatThrownBy(() -> new Trials("r", Grid.parse(List.of(parameter)), repeat, 1).of(List.of(BENCHMARK)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void onlyWholeFinishedRunsBeyondTheNewestAreLetGo() {
        History history = new History(List.of(
                stored("old-1", "old", 1, "Succeeded"),
                stored("old-2", "old", 1, "Failed"),
                stored("going-1", "going", 2, "Succeeded"),
                stored("going-2", "going", 2, "Running"),
                stored("a-new", "a-new", 3, "Succeeded"),
                Benchmarks.job("{}").with("status", Map.of("phase", "Succeeded"))));

        assertThat(history.beyond(1)).extracting(KubeObject::name).containsExactly("old-1", "old-2");
        assertThat(history.latest().jobs()).extracting(KubeObject::name).containsExactly("a-new");
    }

    @Test
    void failuresDoNotPushOutTheLastSuccessAndTheBoundIsRemembered() {
        History history = new History(List.of(
                stored("good", "good", 1, "Succeeded"),
                stored("bad", "bad", 2, "Failed"),
                stored("worse", "worse", 3, "Failed").withAnnotations(Map.of(Kubebench.KEEP, "1"))));

        assertThat(history.beyond(history.keep())).extracting(KubeObject::name).containsExactly("bad");
    }

    @Test
    void halfASweepIsNotCarriedOnAsIfItWereWhole() {
        List<KubeObject> trials = new Trials("r", Grid.parse(List.of("a=1,2")), 1, 1).of(List.of(BENCHMARK));
        new History(trials).requireWhole();

        assertThatThrownBy(new History(trials.subList(0, 1))::requireWhole)
                .hasMessageContaining("only 1 of the run's 2 trials");
    }

    private static KubeObject stored(String name, String run, int minute, String phase) {
        return Benchmarks.job(name, "{}")
                .withLabels(Map.of(Kubebench.BENCHMARK, "bench", Kubebench.RUN, run))
                .withMetadata("creationTimestamp", TableView.START.plusSeconds(60L * minute))
                .with("status", Map.of("phase", phase));
    }
}
