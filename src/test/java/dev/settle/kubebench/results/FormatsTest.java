package dev.settle.kubebench.results;

import static dev.settle.kubebench.Samples.results;
import static dev.settle.kubebench.Samples.row;
import static dev.settle.kubebench.Samples.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.Benchmarks;
import dev.settle.kubebench.model.Measure;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.report.HtmlReport;
import dev.settle.text.Csv;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class FormatsTest {
    private static final String HOSTILE = "=<script>\"a\"\n";

    @Test
    void repeatsGiveAMedianAndASpread() {
        Series series = row("a", "12 8 10 9 11").rows().get(0).metrics().get("m");

        assertThat(List.of(series.median(), series.min(), series.max(), series.spread()))
                .containsExactly(10.0, 8.0, 12.0, 2.0);
        assertThat(series.describe()).isEqualTo("10 ±10%");
    }

    @Test
    void aFailedRepeatMarksTheRowAndIsLeftOutOfItsNumbers() {
        KubeObject bad = trial("a", 2, "1", "small", "{\"m\": 99}");
        Row row = results(
                        trial("a", 1, "1", "small", "{\"m\": 1}"),
                        bad.with(
                                "status",
                                bad.at("/status").<ObjectNode>deepCopy().put("phase", "Failed")))
                .rows()
                .get(0);

        assertThat(row.verdict()).isEqualTo(Verdict.Failed);
        assertThat(row.metrics().get("m").samples()).containsExactly(1.0);
        assertThat(row.notes().toString()).contains("1 of 2 trials");
    }

    @Test
    void twoTasksThatReportOneNameAreKeptApart() {
        List<TaskStatus> tasks = Stream.of("read", "write")
                .map(name -> TaskStatus.of(name, Verdict.Succeeded, null)
                        .finding(Measure.ofResult("{\"s\": " + name.length() + "}"), List.of(), List.of()))
                .toList();

        assertThat(Trial.of(Benchmarks.job("{}").with("status", Map.of("tasks", tasks)))
                        .metrics())
                .containsOnly(entry("read/s", 4.0), entry("write/s", 5.0));
    }

    @Test
    void csvHasEveryDigitAndNoFormula() throws IOException {
        List<List<String>> lines =
                Csv.read(Exports.csv(results(trial("a", 1, HOSTILE, "small", "{\"m\": 12345678.5}"))));

        assertThat(lines)
                .containsExactly(
                        List.of(
                                "benchmark",
                                "run",
                                "started",
                                "verdict",
                                "trials",
                                "size",
                                "m",
                                "m_spread",
                                "hardware",
                                "images"),
                        List.of(
                                "bench",
                                "a",
                                "",
                                "Succeeded",
                                "1",
                                "'" + HOSTILE,
                                "12345678.5",
                                "",
                                "small",
                                "tool:1"));
    }

    @Test
    void prometheusTextIsLabelledByExperiment() throws IOException {
        assertThat(Exports.prometheus(results(trial("a", 1, HOSTILE, "small", "{\"images/sec\": 2}")))
                        .lines())
                .contains(
                        "kubebench_result{benchmark=\"bench\",experiment=\"bench-a-1-id\",metric=\"images/sec\",namespace=\"team\","
                                + "param_size=\"=<script>\\\"a\\\"\\n\",run=\"a\"} 2.0");
    }

    @Test
    void theReportIsSelfContainedAndUsersTextStaysText() {
        String result = Json.text(Map.of(HOSTILE, 0));
        KubeObject[] trials = {
            trial("a", 1, HOSTILE, HOSTILE, result),
            trial("b", 1, HOSTILE, HOSTILE, result),
            trial("b", 2, "2", HOSTILE, result)
        };

        String html = HtmlReport.of(results(trials[1], trials[2]), results(trials), Optional.empty());

        assertThat(html)
                .doesNotContain("<script", "src=", "href=", "NaN", "Infinity")
                .contains("&lt;script&gt;&quot;a&quot;");
        assertThat(StringUtils.countMatches(html, "<svg")).isEqualTo(2);
        assertThat(StringUtils.countMatches(html, "<circle"))
                .as("two in the spread, three in the history")
                .isEqualTo(5);
    }
}
