package dev.settle.kubebench.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.PodLog;
import dev.settle.kubebench.Benchmarks;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeasureTest {
    @Test
    void numbersAndNumericStringsAreMetricsAndTheRestIsKeptAsText() {
        Findings found = Measure.ofResult("""
                {"total_images/sec": "142.5", "model": "resnet50", "read": {"iops": 2e6}, "list": [1], "none": null, "odd": "NaN"}""");

        assertThat(found.metrics()).containsOnly(entry("total_images/sec", 142.5), entry("read.iops", 2e6));
        assertThat(found.info()).containsOnly(entry("model", "resnet50"), entry("odd", "NaN"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"a\": | not JSON", "[1] | not a JSON object"})
    void aBadResultIsSaid(String result, String note) {
        assertThat(measure(result, "", "(x)").notes().toString()).contains(note);
    }

    @Test
    void aResultThatTheKubeletMayHaveCutIsNotUsed() {
        Findings found = measure(StringUtils.leftPad("{\"a\": 1}", 4096), "", "(x)");

        assertThat(found.metrics()).isEmpty();
        assertThat(found.notes().toString()).contains("4 KiB");
    }

    @Test
    void theLastMatchInTheLogCounts() {
        assertThat(measure("", "took 9s\ntook 1.5s\nbye", "^took (\\S+)s$").metrics())
                .containsOnly(entry("m", 1.5));
    }

    @Test
    void aMatchThatIsNoNumberIsSaid() {
        assertThat(measure("", "took ages", "took (\\S+)").notes().toString())
                .contains("\"ages\", which is not a number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(.*.*.*.*.*)=", "((?:a|b)*)="})
    void aRunawayPatternIsGivenUp(String pattern) {
        assertThat(measure("", "a".repeat(500_000), pattern).notes().toString()).contains("takes too long");
    }

    @Test
    void aSimulatedPodHasNoMetrics() {
        KubeObject pod = pod().withAnnotations(Map.of("settle.dev/simulated", "true"));
        Findings found = Measure.of(pod, List.of(container("{\"a\": 1}")), List.of(), new TableView());

        assertThat(found.simulated()).isTrue();
        assertThat(found.metrics()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"MEDIAN,2", "MEAN,4", "SUM,12", "MIN,1", "MAX,9"})
    void copiesAreCombinedAsAsked(Metric.Combine combine, double expected) {
        List<Findings> copies = Stream.of(9, 1, 2)
                .map(value -> Measure.ofResult("{\"m\": " + value + "}"))
                .toList();

        assertThat(Findings.combine(copies, List.of(new Metric("m", null, null, null, null, null, combine)))
                        .metrics())
                .containsOnly(entry("m", expected));
    }

    @Test
    void aSumThatLacksACopyIsLeftOutAndSaid() {
        List<CopyResult> copies =
                List.of(new CopyResult("job/a", 1, Verdict.Succeeded, "", Measure.ofResult("{\"m\": 1, \"n\": 1}")));
        Findings found = CopyResult.combine(
                copies, 2, List.of(new Metric("m", null, null, null, null, null, Metric.Combine.SUM)));

        assertThat(found.metrics()).containsOnlyKeys("n");
        assertThat(found.notes())
                .containsExactly("only 1 of 2 copies gave m, so it has no sum", "only 1 of 2 copies gave n");
    }

    @Test
    void anEmptyLogIsAskedForAgainOnlyForAWhile() {
        KubeObject pod = pod().with(
                        "status",
                        Benchmarks.yaml(
                                "containerStatuses: [{state: {terminated: {finishedAt: '" + TableView.START + "'}}}]"));
        PodLog log = Measure.log(pod, "main");
        TableView view = new TableView().answering(log, "").answering(new ResultLog(log), "late");

        assertThat(ResultLog.read(log, pod, view)).isEqualTo("late");
        assertThat(ResultLog.read(log, pod, view.at(TableView.START.plusSeconds(60))))
                .isEmpty();
    }

    @Test
    void aTaskThatOutgrowsItsShareKeepsItsNumbersAndItsFailures() {
        Findings found = Measure.ofResult("{\"m\": 1}");
        List<CopyResult> copies = IntStream.rangeClosed(1, 1000)
                .mapToObj(copy -> new CopyResult(
                        "job/w-" + copy, copy, copy == 900 ? Verdict.Failed : Verdict.Succeeded, "", found))
                .toList();

        TaskStatus kept = TaskStatus.of("a", Verdict.Failed, null)
                .finding(found, List.of(), copies)
                .within(4000);

        assertThat(Json.text(kept)).hasSizeLessThanOrEqualTo(4000).contains("job/w-900", "of 1000 copies are listed");
        assertThat(kept.found().metrics()).containsOnlyKeys("m");
    }

    private static Findings measure(String result, String log, String pattern) {
        TableView view = new TableView().answering(Measure.log(pod(), "main"), log);
        return Measure.of(
                pod(),
                List.of(container(result)),
                List.of(new Metric("m", null, pattern, null, null, null, null)),
                view);
    }

    private static KubeObject pod() {
        return KubeObject.of(Kind.POD.ref("team", "p"));
    }

    private static JsonNode container(String message) {
        return Json.object("name", "main", "state", Map.of("terminated", Map.of("exitCode", 0, "message", message)));
    }
}
