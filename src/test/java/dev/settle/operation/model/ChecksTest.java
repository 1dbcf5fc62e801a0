package dev.settle.operation.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Schema;
import dev.settle.operation.Fixtures;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            paused: true                                                          | spec: needs exactly one of
            renewCertificates: {}, custom: {}                                     | spec: needs exactly one of
            upgrade: {kubernetesVersion: v1.34}                                   | spec.upgrade.kubernetesVersion: "v1.34" is not a release
            upgrade: {kubernetesVersion: v1.34.3/../x}                            | is not a release
            upgrade: {kubernetesVersion: ""}                                      | must not be empty
            upgrade: {kubernetesVersion: v1.34.3, via: [latest]}                  | spec.upgrade.via[0]
            upgrade: {kubernetesVersion: v1.34.3, releaseURL: "ftp://x"}          | must be an http or https URL
            upgrade: {kubernetesVersion: v1.34.3, releaseURL: "https://a:b@x"}    | no password
            upgrade: {kubernetesVersion: v1.34.3, local: true, packageManager: Apt} | only one of
            upgrade: {kubernetesVersion: v1.34.3, ignorePreflightErrors: [--force]} | not the name of a kubeadm check
            renewCertificates: {commands: [--help]}                               | is not one of all, apiserver
            renewCertificates: {expiringWithinDays: 0}                            | at least 1
            custom: {}, workers: {concurrency: 0}                                 | spec.workers.concurrency
            custom: {}, workers: {selector: {matchExpressions: [{key: a, operator: in2}]}} | is not one of the operators
            custom: {}, workers: {selector: {matchExpressions: [{key: a, operator: NotIn}]}} | the term for "a"
            custom: {}, window: {start: "25:00", end: "01:00"}                    | spec.window
            custom: {}, window: {start: "22:00", end: "01:00", timeZone: Mars}    | spec.window
            custom: {}, drain: {timeout: 0s}                                      | spec.drain.timeout
            """)
    void refusesAnOperation(String spec, String problem) {
        assertThat(Checks.of(Fixtures.object(Kinds.OPERATION, "op", spec)))
                .singleElement()
                .asString()
                .contains(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                           | spec.commands: needs at least one
            {}                                           | spec.commands[0]: needs exactly one key
            {pass: {}, fail: {}}                         | and has 2
            {exec: {command: []}}                        | must start with a program
            {exec: {command: [x], timeoutSeconds: 0}}    | must be from 1
            {wait: {seconds: -1}}                        | spec.commands[0].wait.seconds
            {kubectlDrain: {nodes: [--all]}}             | is not a valid name
            {upgradeKubeadm: {kubernetesVersion: next}}  | is not a release
            """)
    void refusesATask(String commands, String problem) {
        KubeObject task = Fixtures.object(Kinds.TASK, "t", "nodeName: n1, commands: [" + commands + "]");
        assertThat(Checks.of(task)).singleElement().asString().contains(problem);
    }

    @Test
    void everyCommandMayBeGivenWithoutArguments() {
        String commands = Stream.of(Command.Type.values())
                .filter(type -> type != Command.Type.EXEC)
                .map(type -> "{" + type.key() + ": {}}")
                .collect(Collectors.joining(", "));
        KubeObject task = Fixtures.object(Kinds.TASK, "t", "nodeName: n1, commands: [" + commands + "]");

        assertThat(Schema.check(task.at("/spec"), TaskSpec.class, "spec")).isEmpty();
        assertThat(Checks.of(task)).isEmpty();
    }

    @Test
    void refusesWhatIsTooLargeToTravel() {
        KubeObject task = Fixtures.object(
                Kinds.TASK, "t", "nodeName: n1, commands: [{exec: {command: [" + "x".repeat(20_000) + "]}}]");
        assertThat(Checks.of(task)).singleElement().asString().contains("larger than 16 KiB");
    }

    @Test
    void sizeIsWhatTheApiServerStores() {
        KubeObject task = Fixtures.object(
                Kinds.TASK, "t", "nodeName: n1, commands: [{exec: {command: ['" + "<".repeat(3_000) + "']}}]");
        assertThat(Checks.of(task)).singleElement().asString().contains("larger than 16 KiB");
    }

    @Test
    void aSoakNeedsRoomForItsOwnCommand() {
        String full = Fixtures.workflow(String.join(", ", Collections.nCopies(100, "{pass: {}}")));
        assertThat(Checks.of(Fixtures.object(Kinds.OPERATION, "op", full))).isEmpty();
        assertThat(Checks.of(Fixtures.object(Kinds.OPERATION, "op", "soak: 1m, " + full)))
                .singleElement()
                .asString()
                .contains("at most 99 entries");
    }

    @Test
    void labelsLeaveRoomForThePlan() {
        Map<String, String> labels =
                IntStream.range(0, 1000).boxed().collect(Collectors.toMap(i -> "label-" + i, i -> "x".repeat(63)));
        assertThat(Checks.of(Fixtures.object(Kinds.OPERATION, "op", "renewCertificates: {}")
                        .withLabels(labels)))
                .singleElement()
                .asString()
                .contains("metadata.labels", "the limit is 32 KiB");
    }
}
