package dev.settle.webhook.event;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.Transition.Phase;
import dev.settle.template.Template;
import dev.settle.webhook.Fixtures;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            queued,    failed,  start-test
            running,   passed,  start-test
            passed,    '',      end-test-success end-test
            passed,    passed,  end-test-success end-test
            passed,    failed,  end-test-success end-test become-test-up
            passed,    timeout, end-test-success end-test become-test-up
            failed,    '',      end-test-failed end-test become-test-down become-test-failed
            failed,    passed,  end-test-failed end-test become-test-down become-test-failed
            failed,    failed,  end-test-failed end-test
            failed,    aborted, end-test-failed end-test become-test-failed
            timeout,   passed,  end-test-timeout end-test become-test-down become-test-timeout
            aborted,   timeout, end-test-aborted end-test become-test-aborted
            simulated, failed,  end-test
            """)
    void aTestRaisesEventsByItsStatusAndTheOneBefore(String status, String previous, String types) {
        assertThat(EventTypes.raisedBy(Fixtures.test("1", status, previous), false))
                .containsExactly(types.split(" "));
    }

    @Test
    void onStateChangeLeavesOutARepeatedEnd() {
        assertThat(EventTypes.raisedBy(Fixtures.test("1", "failed", "failed"), true))
                .isEmpty();
        assertThat(EventTypes.raisedBy(Fixtures.test("1", "passed", "failed"), true))
                .contains("end-test-success");
    }

    @ParameterizedTest
    @CsvSource({
        "shim, STARTED, start-shim",
        "operation, SUCCEEDED, end-operation-success end-operation",
        "kubebench, FAILED, end-benchmark-failed end-benchmark",
        "queue, FAILED, end-job-failed end-job"
    })
    void otherWorkStartsAndEnds(String feature, Phase phase, String types) {
        Transition transition =
                new Transition("1", feature, phase, Fixtures.shim(phase).object(), "", "", Instant.EPOCH);
        assertThat(EventTypes.raisedBy(transition, false)).containsExactly(types.split(" "));
    }

    @Test
    void knowsEachOfTestkubesThirtyThreeEvents() {
        long ofTests = EventTypes.RAISED.stream()
                .filter(type -> type.contains("-test") && !type.equals("end-test"))
                .count();
        assertThat(ofTests + EventTypes.NEVER_RAISED.size()).isEqualTo(33);
    }

    @Test
    void hasTestkubesKeys() {
        Transition failed = Fixtures.test("abc", "failed", "");
        Event event = Event.of(failed, "end-test-failed");
        assertThat(event.text()).endsWith("}\n");
        assertThat(event.json().path("id"))
                .isEqualTo(Event.of(failed, "become-test-down").json().path("id"));
        assertThat(event.json().deepCopy().<ObjectNode>without("id")).isEqualTo(Json.parse("""
                {"type": "end-test-failed", "resource": null, "resourceId": "abc", "streamTopic": "agentevents.test.stop",
                 "testExecution": {"id": "abc", "name": "smoke-1", "number": 1, "testName": "smoke", "testNamespace": "team",
                                   "labels": {"team": "web"}, "startTime": "2026-01-01T00:00:00Z",
                                   "endTime": "0001-01-01T00:00:00Z", "executionResult": {"status": "failed"}},
                 "work": {"kind": "TestExecution", "namespace": "team", "name": "run-abc", "labels": {"team": "web"},
                          "phase": "failed", "reason": "Reason", "message": "a message", "time": "2026-01-01T00:00:00Z",
                          "summary": "Test team/smoke failed: a message"}}
                """));
    }

    @Test
    void staysSmallAndKeepsTheVerdictAndTheEndOfTheOutput() {
        Transition huge = Fixtures.test(
                "1",
                Json.object(
                        "content", Map.of("data", "x".repeat(900_000)),
                        "executionResult",
                                Json.object(
                                        "status", "failed",
                                        "output", "😀".repeat(100_000) + "the end",
                                        "errorMessage", "why " + "y".repeat(99_000),
                                        "steps", Collections.nCopies(9_000, Map.of("name", "step")))),
                "");
        Event event = Event.of(huge, "end-test-failed");
        assertThat(event.json().toString().length()).isLessThanOrEqualTo(Event.MAX_LENGTH);
        assertThat(event.json().at("/testExecution/testName").asText()).isEqualTo("smoke");
        assertThat(event.json().at("/testExecution/executionResult/output").asText())
                .startsWith("...😀")
                .endsWith("the end");
        assertThat(event.json()
                        .at("/testExecution/executionResult/errorMessage")
                        .asText())
                .startsWith("why ");
        assertThat(huge.object().at("/status/latestExecution/executionResult/steps"))
                .as("the shared object")
                .hasSize(9_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            {{ .Type_ }} {{ .TestExecution.TestName }} {{ .TestExecution.Number }}      → end-test-success smoke 1
            {{ if eq .TestExecution.ExecutionResult.Status "passed" }}yes{{ end }}      → yes
            {{ .TestExecution.ExecutionResult.Status | executionstatustostring }}       → passed
            [{{ .TestExecution.ExecutionResult.ErrorMessage }}{{ .ExecutionURL }}] {{ .TestExecution.DurationMs }} → [] 0
            {{ .TestExecution.StartTime }}, {{ .TestExecution.EndTime }} → 2026-01-01 00:00:00 +0000 UTC, 0001-01-01 00:00:00 +0000 UTC
            {{ .TestExecution.Labels.team }} {{ len .TestExecution.Args }}              → web 0
            [{{ (index .TestExecution.Variables "nope").Value }}]                       → []
            {{ toJson .TestExecution.ExecutionResult }}                                 → {"status":"passed"}
            {{ if or .TestWorkflowExecution .TestExecution.Content }}yes{{ else }}no{{ end }} → no
            {{ index .Config "channel" }} {{ .Work.Summary }}                           → ops Test team/smoke succeeded: a message
            {{ .ExecutionCommand }}                                                     → kubectl -n team describe testexecution/run-abc
            """)
    void templatesSeeGoNamesAndZeroValues(String template, String expected) {
        Event event = Event.of(Fixtures.test("abc", "passed", ""), "end-test-success");
        assertThat(Template.parse(template).render(TemplateData.of(event, Map.of("channel", "ops"))))
                .isEqualTo(expected);
    }

    @Test
    void everyListedFieldExists() {
        List<String> paths = TemplateData.paths();
        assertThat(paths)
                .contains(".Type_", ".Work.Summary", ".TestExecution.ExecutionResult.Steps[].Name", ".Config.KEY");
        for (String path : paths) {
            String template =
                    "{{ with " + path.replace("[]", " }}{{ range . }}{{ with .").replace("..", ".") + " }}{{ end }}";
            int lists = path.split("\\[]", -1).length - 1;
            Template.parse(template + "{{ end }}{{ end }}".repeat(lists)).check(TemplateData.COMPLETE);
        }
    }
}
