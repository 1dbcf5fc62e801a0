package dev.settle.executor;

import static dev.settle.executor.Samples.CONTAINER;
import static dev.settle.executor.Samples.RUNNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.executor.verdict.Mask;
import dev.settle.executor.verdict.ShortLines;
import dev.settle.executor.verdict.TestLog;
import dev.settle.executor.verdict.Transcript;
import dev.settle.job.Simulated;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final String NEGATIVE = "{negativeTest: true}";
    private static final Map<String, String> LINES = Map.of(
            "text", "plain text",
            "line", "{'type':'line','content':'working'}",
            "error", "{'type':'error','content':'no such file','time':'2026-01-01T00:00:09Z'}",
            "running", "{'type':'result','result':{'status':'running'},'time':'2026-01-01T00:00:08Z'}",
            "passed", "{'type':'result','result':{'status':'passed'},'time':'2026-01-01T01:00:02+01:00'}",
            "failed",
                    "{'type':'result','result':{'status':'failed','errorMessage':'2 of 9'},'time':'2026-01-01T00:00:03Z'}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | Completed  | ''                         | passed Passed       | failed UnexpectedPass
            1   | Error      | ''                         | failed TestFailed   | passed FailedAsExpected
            255 | Error      | ''                         | failed TestFailed   | passed FailedAsExpected
            127 | Error      | ''                         | failed TestFailed   | failed TestFailed
            137 | Error      | ''                         | failed TestFailed   | failed TestFailed
            137 | OOMKilled  | ''                         | failed OOMKilled    | failed OOMKilled
            128 | StartError | no such file               | failed StartError   | failed StartError
            1   | Error      | script failed: preRunScript | failed ScriptFailed | failed ScriptFailed
            """)
    void aContainersEndDecidesAndOnlyItsOwnFailurePassesANegativeTest(
            int code, String reason, String message, String plain, String negative) {
        assertThat(verdictOn("{}", Stage.ended(code, reason, message))).isEqualTo(plain);
        assertThat(verdictOn(NEGATIVE, Stage.ended(code, reason, message))).isEqualTo(negative);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {phase: Failed, reason: Evicted, message: low on disk}                                                          | failed Evicted            | low on disk
            {phase: Failed, reason: DeadlineExceeded}                                                                       | timeout DeadlineExceeded  | deadline
            {phase: Pending, containerStatuses: [{name: MAIN, state: {waiting: {reason: InvalidImageName, message: bad}}}]} | failed InvalidImageName   | InvalidImageName: bad
            {phase: Failed, initContainerStatuses: [{name: MAIN-init, state: {terminated: {exitCode: 1, message: HTTP 404}}}]} | failed ContentUnavailable | HTTP 404
            {phase: Running, containerStatuses: [{name: proxy, state: {terminated: {exitCode: 2}}}]}                        | failed ContainerFailed    | proxy exited with code 2
            """)
    void troubleAroundTheTestIsNamedAtOnceAndNeverPassesIt(String pod, String verdict, String message) {
        Stage stage = Stage.running(CONTAINER, NEGATIVE);
        stage.pod(pod, "", Mask.NONE);

        assertThat(stage.verdict()).isEqualTo(verdict);
        assertThat(stage.status().execution().errorMessage()).contains(message);
    }

    @ParameterizedTest
    @CsvSource({"0, error, passed Passed", "0, failed, passed Passed", "1, passed, failed TestFailed"})
    void whatAContainerPrintsDecidesNothing(int code, String lines, String verdict) {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.exits(code, log(lines));

        assertThat(stage.verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | text line passed | passed Passed      | failed UnexpectedPass
            0 | passed line text | passed Passed      | failed UnexpectedPass
            0 | failed           | failed TestFailed  | passed FailedAsExpected
            0 | failed passed    | failed TestFailed  | passed FailedAsExpected
            0 | passed error     | passed Passed      | failed UnexpectedPass
            0 | passed running   | passed Passed      | failed UnexpectedPass
            0 | running error    | failed RunnerError | failed RunnerError
            0 | text line        | failed NoResult    | failed NoResult
            2 | passed           | failed RunnerError | failed RunnerError
            1 | text             | failed RunnerError | failed RunnerError
            """)
    void aRunnersLogDecidesInAnyOrderButCannotHideACrash(int code, String lines, String plain, String negative) {
        Stage stage = Stage.running(RUNNER, "{}");
        Stage negated = Stage.running(RUNNER, NEGATIVE);
        stage.exits(code, log(lines));
        negated.exits(code, log(lines));

        assertThat(stage.verdict()).isEqualTo(plain);
        assertThat(negated.verdict()).isEqualTo(negative);
    }

    @Test
    void aLineThatIsTooLongIsLeftOutAndPassesNoTest() {
        String tooLong = "x".repeat(ShortLines.LIMIT + 100);
        Stage container = Stage.running(CONTAINER, "{}");
        Stage runner = Stage.running(RUNNER, NEGATIVE);
        container.exits(0, "before\n" + tooLong + "\nafter");
        runner.exits(0, log("failed").replace("2 of 9", tooLong));

        assertThat(ShortLines.of(new StringReader(tooLong + "\nafter")).lines().map(String::length))
                .containsExactly(ShortLines.LIMIT + 1, 5);
        assertThat(container.verdict()).isEqualTo("passed Passed");
        assertThat(container.status().execution().output())
                .isEqualTo("before\n(a line of over 4 MiB is left out)\nafter");
        assertThat(runner.verdict()).isEqualTo("failed RunnerError");
    }

    @Test
    void keepsWhatARunnerReported() {
        Stage stage = Stage.running(RUNNER, "{}");
        stage.exits(
                0,
                log("text line failed")
                        .replace("\"errorMessage\"", "\"steps\":[{\"name\":\"login\"}],\"errorMessage\""));

        stage.pass();

        assertThat(stage.status().latestExecution().path("executionResult")).isEqualTo(Samples.yaml("""
                {status: failed, errorMessage: 2 of 9, output: "plain text\\nworking", outputType: text/plain, steps: [{name: login}]}
                """));
        assertThat(stage.status().execution().duration()).isEqualTo("1m2s");
    }

    @Test
    void aRunnersLogIsWaitedForAndNeverGuessedAt() {
        Stage stage = Stage.running(RUNNER, NEGATIVE);
        TestLog log =
                new TestLog(stage.exits(0, "").ref(), stage.id, stage.status().terms());
        stage.view.answering(log, Transcript.unreadable(Mask.NONE, "the kubelet is away"));

        assertThat(stage.verdict()).isEqualTo("running null");
        stage.view.at(TableView.START.plusSeconds(122));
        assertThat(stage.verdict()).isEqualTo("failed LogUnavailable");
    }

    @Test
    void aDeadlineThatDeletedThePodIsATimeout() {
        Stage stage = Stage.running(CONTAINER, "{activeDeadlineSeconds: 30}");
        stage.jobHas("Failed", "DeadlineExceeded");

        assertThat(stage.verdict()).isEqualTo("timeout DeadlineExceeded");
        assertThat(stage.status().execution().errorMessage()).isEqualTo("ran past its deadline of 30s");
    }

    @ParameterizedTest
    @CsvSource({"0", "143"})
    void aContainerThatTheDeadlineStoppedIsATimeoutWhateverItsExitCode(int code) {
        Stage stage = Stage.running(CONTAINER, "{activeDeadlineSeconds: 60}");
        stage.exits(code, "");

        assertThat(stage.verdict()).isEqualTo("timeout DeadlineExceeded");
    }

    @ParameterizedTest
    @CsvSource({
        "60, '', failed PodDeleted",
        "62, '', failed PodDeleted",
        "60, DeadlineExceeded, timeout DeadlineExceeded",
        "63, '', passed Passed"
    })
    void exitingWellOnTheSignalToStopIsNoPass(int deletedAt, String jobFailure, String verdict) {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.view.with(stage.exits(0, "")
                .withMetadata("deletionTimestamp", TableView.START.plusSeconds(deletedAt + 10L))
                .withMetadata("deletionGracePeriodSeconds", 10));
        if (!jobFailure.isEmpty()) {
            stage.jobHas("FailureTarget", jobFailure);
        }

        assertThat(stage.verdict()).isEqualTo(verdict);
    }

    @Test
    void exitingWellOnAnEvictionIsNoPass() {
        Stage stage = Stage.running(CONTAINER, "{}");
        String evicted = "{conditions: [{type: DisruptionTarget, status: 'True', lastTransitionTime: '%s'}], "
                .formatted(TableView.START);
        stage.pod(evicted + Stage.ended(0, "Completed", "").substring(1), "", Mask.NONE);

        assertThat(stage.verdict()).isEqualTo("failed Evicted");
    }

    @Test
    void aSimulatedRunSettlesWithNoVerdict() {
        Stage stage = Stage.running(RUNNER, NEGATIVE);
        stage.view.with(stage.exits(0, "").withAnnotations(Map.of(Simulated.ANNOTATION, "true")));

        Step step = stage.pass();

        assertThat(step.outcome()).isInstanceOf(Outcome.Settled.class);
        assertThat(step.outcome().message()).contains("no verdict");
        assertThat(stage.status().execution().standing().isVerdict()).isFalse();
    }

    @Test
    void secretsStayOutOfTheStatusAndTheOutcome() {
        Stage stage = Stage.running(CONTAINER, "{variables: {KEY: {type: secret, value: hunter2}}}");
        stage.pod(
                Stage.ended(1, "Error", "bad hunter2"),
                "key=hunter2\nline-one\nline-two",
                new Mask(List.of("hunter2", "line-one\nline-two"), List.of()));

        Step step = stage.pass();

        assertThat(stage.status().execution().output()).isEqualTo("key=***\n***\n***");
        assertThat(Json.text(stage.status()) + step.outcome()).doesNotContain("hunter2");
    }

    @Test
    void outputIsNotKeptIfItsSecretsCannotBeRead() {
        Stage stage = Stage.running(CONTAINER, "{}");
        stage.pod(Stage.ended(1, "Error", "bad hunter2"), "key=hunter2", new Mask(List.of(), List.of("keys")));

        Step step = stage.pass();

        assertThat(Json.text(stage.status()) + step.outcome())
                .doesNotContain("hunter2")
                .contains("may not be read: keys");
    }

    @Test
    void theStatusIsBoundedWhateverTheTestHoldsOrPrints() {
        String large = "x".repeat(100_000);
        Stage stage = Stage.running(CONTAINER, "{preRunScript: " + large + ", variables: {A: {value: " + large + "}}}");
        stage.exits(1, (large + "\n").repeat(20) + "the end");

        stage.pass();

        assertThat(stage.status().execution().output())
                .hasSizeLessThanOrEqualTo(Transcript.OUTPUT_CHARS)
                .endsWith("the end");
        assertThat(Json.text(stage.status())).hasSizeLessThan(20_000);
    }

    private static String verdictOn(String request, String pod) {
        Stage stage = Stage.running(CONTAINER, request);
        stage.pod(pod, "", Mask.NONE);
        return stage.verdict();
    }

    private static String log(String names) {
        return Arrays.stream(names.split(" "))
                .map(LINES::get)
                .collect(Collectors.joining("\n"))
                .replace('\'', '"');
    }
}
