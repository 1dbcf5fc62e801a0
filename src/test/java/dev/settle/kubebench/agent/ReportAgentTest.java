package dev.settle.kubebench.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.host.FolderHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportAgentTest {
    @TempDir
    Path root;

    @Test
    void aNewKeyGetsAColumnAndLargeNumbersKeepTheirDigits() throws IOException {
        report("{\"a\": 1000000, \"b\": \"x,\\\"y\\\"\"}", "report.csv");
        report("{\"c\": 2.5e7, \"a\": true, \"d\": [1], \"b\": null}", "report.csv");

        assertThat(root.resolve("kubebench/experiments/report.csv")).hasContent("""
                a,b,c,d
                1000000,"x,""y""\",,
                true,,25000000,
                """);
    }

    @Test
    void earlierRowsSurviveALongReport() throws IOException {
        for (int i = 0; i < 30; i++) {
            report("{\"n\": " + i + ", \"pad\": \"" + "x".repeat(300) + "\"}", "deep/report.csv");
        }

        assertThat(Files.readAllLines(root.resolve("kubebench/experiments/deep/report.csv")).stream()
                        .skip(1)
                        .map(line -> line.split(",", 2)[0]))
                .isEqualTo(IntStream.range(0, 30).mapToObj(String::valueOf).toList());
    }

    @Test
    void aFormulaStaysText() throws IOException {
        report("{\"a\": \"=1+1\", \"b\": \"-3\"}", "report.csv");

        assertThat(root.resolve("kubebench/experiments/report.csv")).content().endsWith("'=1+1,-3\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[1] | report.csv | not a JSON object",
                "{ | report.csv | not JSON",
                "{} | ../x | not a file on the experiment volume"
            })
    void badInputWritesNothing(String result, String output, String message) {
        assertThatThrownBy(() -> report(result, output)).hasMessageContaining(message);
        assertThat(root.resolve("kubebench/experiments/" + output)).doesNotExist();
    }

    private void report(String result, String output) throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("kubebench/experiments/id/result"))
                        .resolve("result.json"),
                result);
        new ReportAgent()
                .run(
                        new ReportAgent.Request("id"),
                        new FolderHost(root, Map.of(ReportAgent.INPUT, "result.json", ReportAgent.OUTPUT, output)));
    }
}
