package dev.settle.kubebench.compare;

import static dev.settle.kubebench.Samples.results;
import static dev.settle.kubebench.Samples.row;
import static dev.settle.kubebench.Samples.trial;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.results.Results;
import dev.settle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0} then {1} with {2} {3} is {4}")
    @CsvSource({
        "100,130,--lower,m=25%,Regressed,5",
        "100,110,--lower,m=25%,WithinTolerance,0",
        "0.4,0.5,--lower,m=25%,WithinTolerance,0",
        "100,70,--lower,m=25%,Improved,0",
        "100,70,--higher,m=25%,Regressed,5",
        "100,106,--lower,m,Regressed,5",
        "-100,-130,--higher,m=25%,Regressed,5",
        "0,1,--lower,m=25%,Regressed,5",
        "0,0,--lower,m=0%,WithinTolerance,0",
        "80 100 120,95 115 135,--lower,m,WithinNoise,0",
        "99 100 101,114 115 116,--lower,m,Regressed,5",
        "99 100 100 101 900,129 130 130 131 900,--lower,m,Regressed,5",
        "99 100 101,150 160 900,--lower,m,Regressed,5",
        "100,null,--lower,m,Missing,5"
    })
    void judges(String before, String now, String direction, String rule, String judgement, int exit)
            throws IOException {
        Cli.Ran ran = compare(row("a", before), row("b", now), direction, rule, "-o", "json")
                .exits(exit);

        assertThat(ran.json().at("/differences/0/judgement").asText()).isEqualTo(judgement);
        assertThat(ran.json().path("passed").asBoolean()).isEqualTo(exit == 0);
    }

    @Test
    void noiseThatHidesTheToleranceIsAWarning() throws IOException {
        assertThat(compare(row("a", "80 100 120"), row("b", "95 115 135"), "--lower", "m")
                        .exits(0)
                        .err())
                .contains("warning:", "use more repeats");
    }

    @Test
    void aMetricThatOnlyAFlagNamesFailsTheGate() throws IOException {
        assertThat(compare(row("a", "1"), row("b", "1"), "--lower", "m", "--higher", "mm")
                        .exits(5)
                        .err())
                .contains("mm (size=1) is missing");
    }

    @Test
    void aPointThatWasDroppedFromTheSweepFailsTheGate() throws IOException {
        Results sweep = results(trial("a", 1, "1", "small", "{\"m\": 1}"), trial("a", 2, "2", "small", "{\"m\": 1}"));

        assertThat(compare(sweep, row("b", "1"), "--lower", "m").exits(5).err()).contains("m (size=2) is missing");
    }

    @Test
    void aJudgedMetricThatNeitherSideHasFailsTheGate() throws IOException {
        KubeObject now = trial("b", 1, "1", "small", "{\"m\": 1}");
        JsonNode spec = now.at("/spec")
                .<ObjectNode>deepCopy()
                .set("metrics", Json.parse("[{\"name\": \"gone\", \"better\": \"lower\"}]"));

        assertThat(compare(row("a", "1"), results(now.with("spec", spec)), "--lower", "m")
                        .exits(5)
                        .err())
                .contains("gone (size=1) is missing");
    }

    @Test
    void aSlashInANameIsNotTakenForATask() throws IOException {
        Function<Integer, Results> rate =
                value -> results(trial("a", 1, "1", "small", "{\"sec\": 1, \"images/sec\": " + value + "}"));

        compare(rate.apply(1), rate.apply(9), "--lower", "sec").exits(0);
    }

    @Test
    void aGateThatCouldNotFailIsRefused() throws IOException {
        assertThat(compare(row("a", "1"), row("b", "9")).exits(2).err()).contains("no metric has a direction");
    }

    @ParameterizedTest
    @CsvSource({
        "2,small,the parameters are unlike,--ignore-param=size",
        "1,large,the hardware is unlike,--ignore-hardware",
        "1,'',not known to be alike,--ignore-hardware"
    })
    void unlikeRunsAreRefusedUnlessAllowed(String size, String hardware, String message, String allowance)
            throws IOException {
        Results unlike = results(trial("b", 1, size, hardware, "{\"m\": 1}"));

        assertThat(compare(row("a", "1"), unlike, "--lower", "m").exits(2).err())
                .contains(message);
        compare(row("a", "1"), unlike, "--lower", "m", allowance).exits(0);
    }

    @Test
    void aRunThatFailedNeverPassesAndIsNoBaseline() throws IOException {
        KubeObject good = trial("b", 1, "1", "small", "{\"m\": 1}");
        Results failed = results(
                good.with("status", good.at("/status").<ObjectNode>deepCopy().put("phase", "Failed")));

        compare(row("a", "1"), failed, "--lower", "m").exits(1);
        assertThat(compare(failed, row("a", "1"), "--lower", "m").exits(2).err())
                .contains("no numbers from a successful run");
    }

    @Test
    void theSpecGivesDirectionAndToleranceUnlessAFlagDoes() throws IOException {
        KubeObject now = trial("b", 1, "1", "small", "{\"m\": 120}");
        Results stated = results(now.with(
                "spec",
                now.at("/spec")
                        .<ObjectNode>deepCopy()
                        .set(
                                "metrics",
                                Json.parse("[{\"name\": \"m\", \"better\": \"lower\", \"tolerance\": \"30%\"}]"))));

        compare(row("a", "100"), stated).exits(0);
        compare(row("a", "100"), stated, "--lower", "m=10%").exits(5);
    }

    @Test
    void anotherFileIsNotTakenForABaseline() {
        String file = "examples/kubebench/checksum.yaml";

        assertThat(Cli.offline()
                        .run("kubebench", "compare", file, file)
                        .exits(2)
                        .err())
                .contains("is not the output of");
    }

    private Cli.Ran compare(Results before, Results now, String... flags) throws IOException {
        List<Object> command = new ArrayList<>(List.of("kubebench", "compare"));
        command.add(Files.writeString(folder.resolve("before.json"), Json.pretty(before)));
        command.add(Files.writeString(folder.resolve("now.json"), Json.pretty(now)));
        command.addAll(List.of(flags));
        return Cli.offline().run(command.toArray());
    }
}
