package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.job.PodLog;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.Termination;
import dev.settle.reconcile.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the spec, the config and the tasks hold, the job and its children stay within etcd's limit. */
class SizeTest {
    private static final String ONE_TASK = "tasks: [{name: a, container: {image: i}}]";

    @Test
    void labelsThatLeaveNoRoomForTheStatusAreRefused() {
        KubeObject job = Benchmarks.job(ONE_TASK)
                .withLabels(IntStream.range(0, 8000)
                        .boxed()
                        .collect(Collectors.toMap(i -> "label-" + i, i -> "x".repeat(63))));

        assertThat(new KubebenchReconciler().check(job))
                .singleElement()
                .asString()
                .contains("metadata", "the limit is 512 KiB");
    }

    @Test
    void aConfigThatIsTooLargeToRememberIsRefused() {
        Scene scene = new Scene(ONE_TASK, false);
        Ref config = Kind.CONFIG_MAP.ref(Benchmarks.NAMESPACE, KubebenchConfig.CONFIG_MAP);
        String text = "defaultWorkflowAgent: {container: {args: ['" + "<".repeat(300_000) + "']}}";
        scene.lookup(config, KubeObject.of(config, "data", Map.of(KubebenchConfig.KEY, text)));

        assertThat(scene.settle().message()).contains("the limit is 96 KiB");
        assertThat(Json.size(scene.job)).isLessThan(2000);
    }

    @Test
    void aWorkflowThatRepeatsTheAgentsContainerTooOftenIsNeverCreated() {
        JsonNode resource = Json.object("manifest", Benchmarks.workload("w"));
        JsonNode agent = Json.object("env", List.of(Map.of("name", "A", "value", "x".repeat(50_000))));
        Scene scene = new Scene(
                Json.text(Json.object(
                        "workflowAgent", Json.object("container", agent),
                        "tasks",
                                IntStream.range(0, 20)
                                        .mapToObj(i -> Json.object("name", "t" + i, "resource", resource))
                                        .toList())),
                true);

        assertThat(scene.settle().message()).contains("its Workflow", "the limit is 1024 KiB");
        assertThat(scene.changes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 300})
    void aJobThatAnOutputMakesTooLargeFailsItsTask(int uses) {
        Scene scene = new Scene("""
                tasks:
                  - name: a
                    container: {image: i, command: [x]}
                    outputs: {parameters: [{name: o, globalName: g, valueFrom: {path: /o}}]}
                  - {name: b, dependencies: [a], container: {image: i, args: ["%s"]}}
                """.formatted("{{workflow.outputs.parameters.g}}".repeat(uses)), false);
        scene.settle();
        scene.exit("a", 0, Termination.encode(Map.of("o", "<".repeat(4000))));

        assertThat(scene.settle())
                .isInstanceOf(Outcome.Failed.class)
                .extracting(Outcome::message)
                .asString()
                .contains("task b: cannot be filled in");
        assertThat(scene.changes).containsExactly("create a");
    }

    @Test
    void theOutputsOfManyTasksCannotFillTheStatus() {
        Scene scene = manyTasks();
        IntStream.range(0, 64).forEach(i -> scene.exit("t" + i, 0, Termination.encode(Map.of("o", "<".repeat(4000)))));

        assertThat(scene.settle().message()).contains("the outputs of all tasks");
        assertThat(Json.size(scene.job)).isLessThan(400_000);
    }

    @Test
    void norCanTheirLastWords() {
        Scene scene = manyTasks();
        IntStream.range(0, 64)
                .forEach(i -> scene.view.answering(PodLog.tail(scene.exit("t" + i, 1, ""), "main"), "<".repeat(2000)));

        assertThat(scene.settle().message()).startsWith("task t0: container main exited with code 1");
        assertThat(Json.size(scene.status().tasks())).isLessThan(200_000);
    }

    private static Scene manyTasks() {
        String task =
                "{name: t%d, container: {image: i, command: [x]}, outputs: {parameters: [{name: o, valueFrom: {path: /o}}]}}";
        Scene scene = new Scene(
                IntStream.range(0, 64).mapToObj(task::formatted).collect(Collectors.joining(", ", "tasks: [", "]")),
                false);
        scene.settle();
        return scene;
    }
}
