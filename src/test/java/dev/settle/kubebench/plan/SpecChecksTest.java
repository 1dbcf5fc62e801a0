package dev.settle.kubebench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.Benchmarks;
import dev.settle.kubebench.model.Engine;
import dev.settle.testing.Cli;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecChecksTest {
    @ParameterizedTest(name = "{1}: {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tasks: [] | spec.tasks | no task
            tasks: [{name: a}] | spec.tasks[0] | needs a container or a resource
            tasks: [{name: a, container: {}}] | spec.tasks[0].container | needs an image
            tasks: [{name: a_b, C}] | spec.tasks[0].name | not a task name
            tasks: [{name: a, C}, {name: a, C}] | spec.tasks[1].name | already a task named "a"
            tasks: [{name: a, R}, {name: a-config, C}] | spec.tasks[1].name | clashes
            tasks: [{name: a, R}, {name: a-cleanup, C}] | spec.tasks[1].name | clashes
            tasks: [{name: kubebench-results, C}] | spec.tasks[0].name | clashes
            tasks: [{name: a, C}, {name: 2b, dependencies: [a], C}] | spec.tasks[1].name | starts with a digit
            tasks: [{name: load, C}, {name: b, dependencies: [lod], C}] | spec.tasks[1].dependencies[0] | did you mean "load"
            tasks: [{name: a, dependencies: [a], C}] | spec.tasks[0].dependencies | a -> a
            tasks: [{name: a, dependencies: [b], C}, {name: b, dependencies: [a], C}] | spec.tasks[0].dependencies | a -> b -> a
            tasks: [{name: a, timeout: soon, C}] | spec.tasks[0].timeout | not a duration
            {timeout: -5m, tasks: [{name: a, C}]} | spec.timeout | not a duration
            {after: bench, tasks: [{name: a, C}]} | spec.after | itself
            {queue: {name: A B}, tasks: [{name: a, C}]} | spec.queue.name | not a valid name
            tasks: [{name: a, resource: {}}] | spec.tasks[0].resource | needs a manifest
            tasks: [{name: a, resource: {manifest: "a: ["}}] | spec.tasks[0].resource.manifest | manifest:
            tasks: [{name: a, resource: {manifest: "kind: Job"}}] | spec.tasks[0].resource.manifest | needs apiVersion
            tasks: [{name: a, resource: {M, options: {numCopies: 1001}}}] | spec.tasks[0].resource.options.numCopies | at most 1000
            tasks: [{name: a, resource: {M, options: {autoWatch: {timeout: 5 min}}}}] | spec.tasks[0].resource.options.autoWatch.timeout | not a duration
            tasks: [{name: a, resource: {M, options: {autoWatch: {successCondition: ""}}}}] | spec.tasks[0].resource.options.autoWatch.successCondition | always hold
            tasks: [{name: a, container: {image: i, volumeMounts: [{name: data, mountPath: /d}]}}] | spec.tasks[0].container.volumeMounts[0].name | no volume "data"
            {volumes: [{name: v}, {name: v}], tasks: [{name: a, C}]} | spec.volumes[1].name | already a volume
            tasks: [{name: a, C, inputs: {parameters: [{name: p}]}}] | spec.tasks[0].inputs.parameters[0] | has no value
            tasks: [{name: a, container: {image: "{{inputs.parameters.p}}"}}] | spec.tasks[0].container | not defined
            tasks: [{name: a, container: {image: "{{workflow.outputs.parameters.g}}"}}, {name: b, C, outputs: {parameters: [{name: o, globalName: g, value: v}]}}] | spec.tasks[0].container | depends on
            tasks: [{name: a, C, outputs: {parameters: [{name: o, valueFrom: {jqFilter: x}}]}}] | spec.tasks[0].outputs.parameters[0] | jqFilter
            {metrics: [{name: m, pattern: "[0-9]+"}], tasks: [{name: a, C}]} | spec.metrics[0].pattern | needs a group
            {metrics: [{name: m, better: lower, tolerance: "0.1"}], tasks: [{name: a, C}]} | spec.metrics[0].tolerance | not a percentage
            {metrics: [{name: m, task: a}], tasks: [{name: a, R}]} | spec.metrics[0].task | autoWatch
            {engine: jobs, tasks: [{name: a, C, outputs: {artifacts: [{name: x, path: /x}]}}]} | spec.tasks[0].outputs.artifacts | jobs engine
            {engine: jobs, tasks: [{name: a, container: {image: i, args: ["{{pod.name}}"]}}]} | spec.tasks[0].container | no value for {{pod.name}}
            {engine: jobs, tasks: [{name: a, C, outputs: {parameters: [{name: o, valueFrom: {path: /o}}]}}]} | spec.tasks[0].container.command | jobs engine
            """)
    void refuses(String spec, String path, String message) {
        assertThat(SpecChecks.of(job(spec))).singleElement().satisfies(problem -> {
            assertThat(problem.path()).isEqualTo(path);
            assertThat(problem.message()).contains(message);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tasks: [{name: a, C}, {name: a-config, C}]",
                "tasks: [{name: a, container: {image: i, args: ['{{ .GoTemplate }}', '{{pod.name}}']}}]",
                "tasks: [{name: a, resource: {M, options: {numCopies: -1, autoWatch: {timeout: ''}}}}]",
                "tasks: [{name: a, R}, {name: b, dependencies: [a], container: {image: i, args: ['{{workflow.outputs.parameters.a-create-out}}']}}]"
            })
    void accepts(String spec) {
        assertThat(SpecChecks.of(job(spec))).isEmpty();
    }

    @Test
    void aWaitThatCouldObserveNothingIsRefused() {
        String spec = Benchmarks.resourceTask(
                "autoWatch: {}", "{apiVersion: example.test/v1, kind: Widget, metadata: {name: w}}");

        assertThat(SpecChecks.of(Benchmarks.job(spec)).toString()).contains("cannot tell when a Widget has succeeded");
    }

    @Test
    void aReporterNeedsAVolumeThatTasksShare() {
        String tasks =
                "tasks: [{name: r, container: {command: [reporter, csv, --input-file=result.json, --output-file, report.csv]}}]";
        String shared = "managedVolumes: {experimentVolume: {name: e, persistentVolumeClaim: {claimName: c}}}\n";

        assertThat(SpecChecks.of(Benchmarks.experiment(tasks, Engine.JOBS)).toString())
                .contains("emptyDir that no other task sees");
        assertThat(SpecChecks.of(Benchmarks.experiment(shared + tasks, Engine.JOBS)))
                .isEmpty();
    }

    @Test
    void variablesThatMultiplyAreRefused() {
        String spec =
                "arguments: {parameters: [{name: a, value: %s}]}\ntasks: [{name: t, inputs: {parameters: [{name: b, value: '%s'}]}, container: {image: '%s'}}]"
                        .formatted(
                                "x".repeat(30_000),
                                "{{workflow.parameters.a}}".repeat(30),
                                "{{inputs.parameters.b}}".repeat(4000));

        assertThat(SpecChecks.of(job(spec)).toString()).contains("over 1 MiB once its variables are filled in");
    }

    @Test
    void tooManyTasksAreRefusedBeforeAnythingElse() {
        String tasks = IntStream.range(0, 5000)
                .mapToObj(i -> "{name: t" + i + ", dependencies: [t" + (i + 1) + "]}")
                .collect(Collectors.joining(","));

        assertThat(SpecChecks.of(job("tasks: [" + tasks + "]")).toString()).contains("at most 64 tasks");
    }

    @Test
    void validateReportsEveryMistakeWithItsLine() {
        String file = """
                apiVersion: kubeflow.org/v1alpha2
                kind: KubebenchJob
                metadata: {name: bench}
                spec:
                  serviceAcount: me
                  tasks:
                    - {name: a, dependencies: [b], container: {image: i}}
                    - {name: b, dependencies: [a, c], container: {image: i}}
                    - {name: b, timeout: 5 minutes, container: {image: i}}
                """;

        assertThat(Cli.offline()
                        .reading(file)
                        .run("validate", "-f", "-")
                        .exits(2)
                        .err())
                .contains("stdin:5: spec.serviceAcount: unknown field")
                .contains("stdin:7: spec.tasks[0].dependencies: these tasks wait for each other")
                .contains("stdin:8: spec.tasks[1].dependencies[1]: there is no task \"c\"")
                .contains("stdin:9: spec.tasks[2].name: there is already a task")
                .contains("stdin:9: spec.tasks[2].timeout");
    }

    /** C stands for a container, R for a resource and M for a manifest. */
    private static KubeObject job(String spec) {
        return Benchmarks.job(spec.replaceAll("\\bC\\b", "container: {image: i}")
                .replaceAll("\\bR\\b", "resource: {M}")
                .replaceAll("\\bM\\b", "manifest: '{apiVersion: batch/v1, kind: Job, metadata: {name: j}}'"));
    }
}
