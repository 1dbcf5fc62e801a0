package dev.settle.queue;

import static dev.settle.queue.Fixtures.WORKFLOW;
import static dev.settle.queue.Fixtures.ended;
import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.vcjob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.report.JobUse;
import dev.settle.testing.Cli;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReportTest extends BenchCase {
    private final KubeObject train =
            inQueue(job("train", 2, "cpu: 2"), "research").withLabels(Map.of("team", "vision"));
    private final KubeObject first =
            pod("train-0", "n1", "cpu: 2, memory: 4Gi, nvidia.com/gpu: 1").ownedBy(train);

    private void fill() throws IOException {
        bench.with(
                        ended(train, "Complete", 0, 61),
                        exited(first, 0, 61),
                        exited(pod("train-1", "n1", "cpu: 2"), 0, 31).ownedBy(train),
                        vcjob("waits", "research", 1, "cpu: 1"))
                .with(
                        ended(job("lost", 3, "cpu: 1"), "Failed", 0, 20),
                        job("far", 1, "").withMetadata("namespace", "other"))
                .at(70)
                .sync()
                .without(train)
                .at(100)
                .sync();
    }

    @Test
    void hoursComeFromTasksOrElseFromTheTemplates() throws IOException {
        fill();

        assertThat(squeezed(bench.report("jobs").out())).isEqualTo("""
                NAME KIND QUEUE STATUS EXIT AGE WAITED RAN CPU-H MEMORY-GIB-H NVIDIA.COM/GPU-H DELETED REASON
                lost Job - failed - 100m 0s 20m 1.00 0.00 0.00 - -
                train Job research succeeded 0 100m 1m 1h 3.00 4.00 1.00 0s -
                waits vcjob research pending - 100m 1h40m - 0.00 0.00 0.00 - -
                """);
        assertThat(bench.report("jobs", "--by", "queue", "-o", "csv").out())
                .endsWith("\nresearch,2,1,0,3030,3600,3.000000,4.000000,1.000000\n");
        assertThat(squeezed(bench.report("jobs", "train", "--tasks").out()))
                .contains("train train-1 - n1 succeeded 0 0 30m -");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -A                               | far lost train waits
            --queue research                 | train waits
            --queue research --status pending | waits
            --status failed,succeeded        | lost train
            --kind vcjob                     | waits
            -l team=vision                   | train
            --existing                       | lost waits
            --since 1h                       | waits
            -n other                         | far
            --queue x'OR'1'='1               |
            """)
    void filters(String options, String expected) throws IOException {
        fill();

        String names = bench.report(("jobs -o name " + options).split(" ", -1))
                .exits(0)
                .out();

        assertThat(names.replaceAll("[^\\n/]+/", "").replace('\n', ' ').strip())
                .isEqualTo(expected == null ? "" : expected);
    }

    @Test
    void hoursStopAtTheWindowAndAtTheJobsEnd() throws IOException {
        bench.with(train, first)
                .at(10)
                .sync()
                .with(ended(train, "Complete", 0, 61))
                .without(first)
                .at(999)
                .sync();

        List<JobUse> uses = JobUse.of(bench.jobs(), bench.archive.tasks(bench.jobs()), minute(31), minute(999));

        assertThat(uses.get(0).hours()).containsEntry("cpu", 1.0);
    }

    @Test
    void textFromTheClusterStaysText() throws IOException {
        bench.with(object(WORKFLOW, "flow", "status: {phase: Failed, message: \"=cmd(),\\\"x\\\"\\e[2J\"}"))
                .sync();

        assertThat(bench.report("jobs", "-o", "csv").out()).contains(",\"'=cmd(),\"\"x\"\"?[2J\",");
        assertThat(bench.report("jobs", "-o", "wide").out()).contains("=cmd()").doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue sync --ttl 1h                                 | nothing is deleted without --collect
            queue sync --collect --keep-failed --failed-ttl 1h  | contradict
            queue sync --store mysql://db/jobs                  | a store is the path of an SQLite file
            queue sync --store postgresql://me:hunter2@127.0.0.1/db  | holds a password
            queue sync --store postgresql://127.0.0.1/db?password=hunter2 | holds a password
            queue sync --store postgresql://127.0.0.1/db?socketFactory=x  | the parameter "socketFactory"
            queue sync --store postgresql://127.0.0.1           | needs a host and a database
            queue sync --store x.db --store-password-file /nonexistent | no such file
            queue jobs --status done                            | done
            queue jobs --tasks --by queue                       | choose one
            controller serve --collect                          | needs a store
            controller serve --controllers queue                | needs a store
            controller serve --collect -n team                  | whole clusters only
            """)
    void badOptionsAreRefusedBeforeConnecting(String line, String complaint) {
        assertThat(Cli.offline().run((Object[]) line.split(" ", -1)).exits(2).err())
                .contains(complaint)
                .doesNotContain("hunter2");
    }

    @Test
    void anInstalledControllerMayDeleteJobsOnlyIfItCollects() {
        String plain = Cli.offline()
                .run("controller", "manifests", "--image", "i", "--controllers", "queue")
                .exits(0)
                .out();
        String collecting = Cli.offline()
                .run("controller", "manifests", "--image", "i", "--controllers", "queue", "--collect", "--ttl", "90m")
                .exits(0)
                .out();

        assertThat(plain).doesNotContain("--collect").doesNotContainPattern("rayjobs\"\\s+verbs:\\s+- \"delete");
        assertThat(collecting)
                .contains("\"--collect\"", "\"--ttl=1h30m\"")
                .containsPattern("rayjobs\"\\s+verbs:\\s+- \"delete");
    }
}
