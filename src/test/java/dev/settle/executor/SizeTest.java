package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the definitions hold, a run and its children stay within etcd's limit. */
class SizeTest {
    private static final String HUGE = "x".repeat(800_000);

    @ParameterizedTest
    @ValueSource(strings = {"name", "testSuiteName", "runningContext", "executionLabels"})
    void whatTheStatusWouldRepeatIsRefusedByName(String field) {
        Object value = switch (field) {
            case "runningContext" -> Map.of("context", HUGE);
            case "executionLabels" -> labels(1000);
            default -> HUGE;
        };
        KubeObject run = Samples.run("run", Json.text(Map.of(field, value)));

        assertThat(new TestExecutionReconciler().check(run))
                .map(Problem::path)
                .containsExactly("spec.executionRequest." + field);
    }

    @Test
    void labelsThatLeaveNoRoomForTheStatusAreRefused() {
        KubeObject run = Samples.run("run", "{}").withLabels(labels(15_000));

        assertThat(new TestExecutionReconciler().check(run))
                .singleElement()
                .asString()
                .contains("metadata", "the limit is 1024 KiB");
    }

    static Stream<Arguments> hugeTests() {
        JsonNode repository = Json.object("uri", "https://example.test/a.git", "branch", HUGE);
        Map<String, String> secrets =
                IntStream.range(0, 300).boxed().collect(Collectors.toMap(i -> "V" + i, i -> "s".repeat(250)));
        return Stream.of(
                Arguments.of("its description", Samples.test("{}").withLabels(labels(12_000))),
                Arguments.of(
                        "its description",
                        Samples.test(Json.object("content", Json.object("type", "git", "repository", repository)))),
                Arguments.of(
                        "its list of Secrets",
                        Samples.test(Json.object("executionRequest", Json.object("secretEnvs", secrets)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("hugeTests")
    void aTestThatWouldFillTheStatusFailsItsRunInFewWords(String words, KubeObject test) {
        Stage stage = new Stage(Samples.CONTAINER, "{}");
        stage.view.with(test);
        stage.pass();

        assertThat(stage.verdict()).isEqualTo("failed Invalid");
        assertThat(stage.status().execution().errorMessage()).contains(words);
        assertThat(Json.size(stage.status())).isLessThan(2000);
        assertThat(stage.job).isNull();
    }

    @Test
    void theFilesOfATestAndOfItsRunMustFitOneConfigMap() {
        KubeObject test = Samples.test(Json.object("content", Json.object("type", "string", "data", HUGE)));
        KubeObject run = Samples.run("run", Json.text(Map.of("variablesFile", HUGE)));

        assertThatThrownBy(() -> Samples.launch(run, Samples.executor(Samples.CONTAINER), test))
                .hasMessageContaining("more than 1 MiB together");
    }

    static Map<String, String> labels(int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> "label-" + i, i -> "x".repeat(63)));
    }
}
