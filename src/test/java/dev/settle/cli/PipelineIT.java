package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Source;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports, exports and completion, with a test run as the work. */
class PipelineIT {
    private static final String RUN = """
            apiVersion: tests.testkube.io/v1
            kind: TestExecution
            metadata: {name: nightly}
            spec: {test: {name: smoke}}
            """;

    final TestCluster cluster = TestCluster.fresh();
    final Cli cli = Cli.in(cluster.environment());

    @TempDir
    Path folder;

    @Test
    void reportsAFailureWithItsCause() {
        cluster.script(pod -> true, Behaviour.fail(7, ""));

        apply("--junit", folder.resolve("new/junit.xml"), "--summary", folder.resolve("summary.md"))
                .exits(1);

        assertThat(folder.resolve("new/junit.xml"))
                .content()
                .contains("failures=\"1\" errors=\"0\"", "name=\"testexecution/nightly\"", "<failure ");
        assertThat(folder.resolve("summary.md"))
                .content()
                .startsWith("## settle apply failed")
                .containsPattern("failed\\*\\* \\| testexecution/nightly .* 7");
    }

    @Test
    void aSimulatedRunIsSkippedAndOneThatTimesOutIsAnError() {
        Path junit = folder.resolve("junit.xml");
        apply("--junit", junit).exits(0);
        assertThat(junit).content().containsPattern("testexecution/nightly\">\\s+<skipped");

        cluster.script(pod -> true, Behaviour.hold());
        cli.reading(RUN.replace("nightly", "slow"))
                .run("apply", "-f", "-", "--timeout", "1s", "--junit", junit)
                .exits(3);
        assertThat(junit).content().contains("errors=\"1\"").doesNotContain("nightly");
    }

    @Test
    void aRunWithARandomNameIsReportedUnderItsTest() {
        Path junit = folder.resolve("junit.xml");

        cli.run("executor", "run", "-f", "examples/executor", "smoke", "--junit", junit)
                .exits(0);

        assertThat(junit).content().contains("tests=\"1\"", " name=\"smoke\"");
    }

    @Test
    void reportsEachPartOfASync() {
        cli.run("queue", "sync", "--junit", folder.resolve("junit.xml")).exits(0);

        assertThat(folder.resolve("junit.xml"))
                .content()
                .contains("tests=\"3\" failures=\"0\" errors=\"0\" skipped=\"0\"");
    }

    @Test
    void reportsDriftAndAddsToGitHubsSummary() throws IOException {
        Path summary = Files.writeString(folder.resolve("step"), "earlier\n");

        cli.with("GITHUB_STEP_SUMMARY", summary)
                .run("plan", "-f", "examples/executor", "--exit-code", "--summary", summary)
                .exits(5);

        assertThat(summary)
                .content()
                .startsWith("earlier\n## settle plan found a difference")
                .contains("| **failed** | test/smoke | Planned | would create it |");
    }

    @Test
    void badInputReplacesAnOldReportAndABadReportPathChangesNothing() throws IOException {
        Path junit = Files.writeString(folder.resolve("junit.xml"), "an old success");

        cli.reading(RUN + "typo: 1\n").run("apply", "-f", "-", "--junit", junit).exits(2);
        assertThat(junit).content().startsWith("<?xml").contains("errors=\"1\"", "stdin:5: typo: unknown field");

        assertThat(apply("--summary", junit.resolve("below-a-file")).exits(2).err())
                .contains("cannot write");
        assertThat(cluster.jobsCreated()).isEmpty();
    }

    @Test
    void aFinishedExportRunsAgainOnlyWhenAsked() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        List<Object> items =
                new ArrayList<>(Json.items(apply("-o", "json").exits(0).json().path("items")));
        cluster.api()
                .list(Source.of(Kind.JOB).in(cluster.namespace()))
                .forEach(job -> items.add(job.with("apiVersion", "batch/v1").with("kind", "Job")));
        String export = Json.yaml(Json.object("apiVersion", "v1", "kind", "List", "items", items));
        Cli elsewhere =
                cli.reading(export.replace('"' + cluster.namespace() + '"', '"' + cluster.newNamespace() + '"'));

        cli.reading(export).run("apply", "-f", "-").exits(0);
        assertThat(elsewhere.run("apply", "-f", "-").exits(2).err()).contains("--rerun");
        assertThat(cluster.jobsCreated()).hasSize(1);

        elsewhere.run("apply", "-f", "-", "--rerun").exits(0);
        assertThat(cluster.jobsCreated()).hasSize(2);
    }

    @Test
    void completesNamesFromTheCluster() {
        cli.run("apply", "-f", "examples/executor").exits(0);

        assertThat(cli.run("__complete", "executor", "run", "sm").out()).isEqualTo("smoke\n:4\n");
        assertThat(cli.run("__complete", "-n", "default", "executor", "run", "").out())
                .isEqualTo(":4\n");
        assertThat(cli.run("__complete", "status", "-n", "settle-").out()).isEqualTo("settle-system\n:4\n");
        assertThat(cli.run("__complete", "operation", "skip", "--node=work").out())
                .isEqualTo("worker-1\nworker-2\n:4\n");
    }

    private Cli.Ran apply(Object... options) {
        List<Object> words = new ArrayList<>(List.of("apply", "-f", "examples/executor", "-f", "-"));
        words.addAll(List.of(options));
        return cli.reading(RUN).run(words.toArray());
    }
}
