package dev.settle.executor;

import static dev.settle.executor.Scenario.EXAMPLES;
import static dev.settle.executor.Scenario.EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Manifests;
import dev.settle.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderTest {
    private final Cli cli = Cli.offline();

    @Test
    void printsAJobForEachTestWithNoCluster() {
        String yaml = cli.run("executor", "render", "-f", EXAMPLES, "-n", "ci")
                .exits(0)
                .out();

        assertThat(Manifests.parse(yaml, "out"))
                .map(Document::json)
                .map(job -> job.path("kind").asText() + " "
                        + job.at("/metadata/namespace").asText() + " "
                        + job.at("/metadata/labels/test-name").asText())
                .containsExactly("Job ci smoke", "Job ci read-only");
    }

    @Test
    void flagsChangeTheJob() {
        JsonNode pod = cli.run(
                        "executor",
                        "render",
                        "read-only",
                        "-f",
                        EXAMPLES,
                        "-o",
                        "json",
                        "--image",
                        "other",
                        "--arg",
                        "-x",
                        "--args-mode",
                        "override",
                        "--deadline",
                        "5m",
                        "-v",
                        "A=b=c,d",
                        "--secret-variable",
                        "KEY=keys/api")
                .exits(0)
                .json()
                .at("/items/0/spec/template/spec");

        JsonNode container = pod.at("/containers/0");
        assertThat(container.path("image").asText()).isEqualTo("other");
        assertThat(Samples.words(container.path("args"))).containsExactly("-x");
        assertThat(pod.path("activeDeadlineSeconds").asInt()).isEqualTo(300);
        assertThat(Samples.entry(container.path("env"), "name", "A")
                        .path("value")
                        .asText())
                .isEqualTo("b=c,d");
        assertThat(Samples.entry(container.path("env"), "name", "KEY").at("/valueFrom/secretKeyRef"))
                .isEqualTo(Samples.yaml("{name: keys, key: api}"));
    }

    @Test
    void aTestExecutionInTheFilesStandsForItsTestAndNoSecretIsPrinted() {
        String run = Scenario.document(
                "tests.testkube.io/v1",
                "TestExecution",
                "release",
                Samples.yaml(
                        "{test: {name: smoke}, executionRequest: {image: own, variables: {KEY: {type: secret, value: hunter2}}}}"));

        Cli.Ran ran = cli.reading(run)
                .run("executor", "render", "-f", EXAMPLES, "-f", "-", "-o", "json")
                .exits(0);

        assertThat(ran.json().findValuesAsText("image")).containsExactly("own", "busybox:1.37");
        assertThat(ran.out()).doesNotContain("hunter2");
    }

    @Test
    void findsATemplateInTheFiles() {
        String body =
                "spec: {template: {spec: {serviceAccountName: tester, containers: [{name: '{{ .Name }}', image: i}]}}}";
        String files = Scenario.document(
                        "tests.testkube.io/v1", "Template", "shared", Json.object("type", "container", "body", body))
                + Scenario.test("smoke", "executionRequest: {jobTemplateReference: shared}");

        assertThat(cli.reading(files)
                        .run("executor", "render", "-f", EXECUTOR, "-f", "-")
                        .exits(0)
                        .out())
                .contains("tester");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            render                                                   | which tests?
            render -f examples/executor/executor.yaml                | there is no test to run
            render -f examples/executor/tests.yaml                   | tests.yaml:1: test/smoke: no Executor
            render -f examples/executor other                        | no Test named other
            render -f examples/executor -l suite=none                | no Test in the files that matches suite=none
            render -f examples/executor smoke --all                  | only one of
            render -f examples/executor -v 1A=b                      | variables.1A
            render -f examples/executor --secret-variable A=hunter2  | as A=SECRET/KEY
            run smoke --parallel 0                                   | --parallel
            run smoke --run-id Build_1                               | --run-id
            cancel                                                   | give one of
            """)
    void refusesBadInputWithNoCluster(String words, String why) {
        assertThat(cli.run((Object[]) ("executor " + words).split(" ")).exits(2).err())
                .contains(why)
                .doesNotContain("hunter2");
    }
}
