package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.testing.Cli;
import dev.settle.testing.RealCluster;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Real containers. Scenarios mostly wait for pods, so several run side by side, each in a namespace of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KubebenchE2E {
    private static final String COPIES = "examples/kubebench/copies.yaml";

    private final RealCluster real = RealCluster.connect();
    private final Cli cli = Cli.in(real.environment());

    @BeforeAll
    void installCrds() {
        cli.run("controller", "install", "--crds-only").exits(0);
    }

    @AfterAll
    void close() {
        real.close();
    }

    @Test
    void containersYieldRealNumbersAndASlowedRunExitsFive(@TempDir Path folder) throws IOException {
        Cli noAgent = cli.with("SETTLE_AGENT_IMAGE", null);
        Cli.Running sweep = start(
                noAgent,
                real.newNamespace(),
                "-f",
                "examples/kubebench/checksum.yaml",
                "--param",
                "tool=md5sum,sha256sum",
                "--param",
                "megabytes=8,12,16",
                "--parallel",
                6,
                "-o",
                "json");
        String namespace = real.newNamespace();
        Path baseline = Files.writeString(
                folder.resolve("main.json"),
                sleep(noAgent, namespace, "0.1", "-o", "json").exits(0).out());

        assertThat(sleep(noAgent, namespace, "4", "--baseline", baseline, "--lower", "seconds=25%")
                        .exits(5)
                        .out())
                .contains("Regressed");
        assertThat(sweep.await().exits(0).json().path("rows")).hasSize(6).allSatisfy(row -> {
            assertThat(row.at("/metrics/mb_per_second/median").asDouble()).isPositive();
            assertThat(row.at("/metrics/gzip_seconds/median").asDouble()).isPositive();
            assertThat(row.at("/images/0").asText()).contains("busybox", "@sha256:");
        });
    }

    @Test
    void agentsRunAsPodsUnderBothEngines() throws IOException {
        String failing = real.newNamespace();
        String script = "command: [sh, -c, 'test $KUBEBENCH_COPY != 2 || { echo no luck; exit 7; }']";
        Cli.Running copies = start(
                cli.reading(Files.readString(Path.of(COPIES))
                        .replaceFirst("command: \\[time.*", Matcher.quoteReplacement(script))),
                failing,
                "-f",
                "-");
        String sharing = real.newNamespace();
        Cli.Running shared = start(
                cli.reading(Benchmarks.manifest("shared", sharedVolume(sharing))), sharing, "-f", "-", "-o", "json");

        runsTheStepsOfARenderedWorkflow();

        assertThat(copies.await().exits(1).err())
                .containsPattern("copy 2 \\(job/writer-\\w+-2\\) failed: container dd exited with code 7")
                .contains("no luck");
        assertThat(workloads(failing)).isEmpty();
        assertThat(shared.await()
                        .exits(0)
                        .json()
                        .at("/rows/0/metrics/answer/median")
                        .asInt())
                .isEqualTo(42);
        assertThat(real.on(
                        real.workers().get(0),
                        "sh",
                        "-c",
                        "cat \"$0/report.csv\" && rm -r \"$0\"",
                        "/var/tmp/" + sharing))
                .isEqualTo("answer\n42\n");
    }

    private void runsTheStepsOfARenderedWorkflow() {
        String namespace = real.newNamespace();
        cli.reading(cli.run("kubebench", "render", "-f", COPIES, "-n", namespace, "--rbac")
                        .exits(0)
                        .out())
                .run("apply", "-f", "-")
                .exits(0);
        real.api()
                .create(KubeObject.of(
                        new Kind("", "v1", "ServiceAccount", "serviceaccounts", true).ref(namespace, "writers")));
        JsonNode rendered = cli.run(
                        "kubebench", "render", "-f", COPIES, "-n", namespace, "--param", "megabytes=1", "-o", "json")
                .exits(0)
                .json();
        KubeObject workflow = new KubeObject(Kubebench.WORKFLOW, (ObjectNode) rendered.at("/items/0"));

        assertThat(CopyResult.in(runStep(workflow, "write")))
                .hasSize(3)
                .allMatch(copy -> copy.findings().metrics().containsKey("slowest_seconds"));
        assertThat(workloads(namespace)).hasSize(3);
        runStep(workflow, "write-cleanup");
        assertThat(workloads(namespace)).isEmpty();
    }

    /** Returns its log. */
    private String runStep(KubeObject workflow, String template) {
        Ref ref = real.api().create(WorkflowPods.pod(workflow, template)).ref();
        KubeObject pod = TestCluster.eventually()
                .atMost(Duration.ofMinutes(3))
                .until(() -> real.api().get(ref).orElseThrow(), Harvest::hasEnded);
        assertThat(pod.at("/status/containerStatuses/0/state").toString()).contains("\"exitCode\":0");
        return Harvest.agentLog(pod).ask(real.api());
    }

    private String sharedVolume(String namespace) {
        return """
                nodeSelector: {kubernetes.io/hostname: %s}
                managedVolumes: {experimentVolume: {name: results, hostPath: {path: /var/tmp/%s, type: DirectoryOrCreate}}}
                tasks:
                  - name: measure
                    container: {image: "busybox:1.37", command: [sh, -ec, 'echo 42 >$KUBEBENCH_EXP_OUTPUT_PATH/raw']}
                  - name: convert
                    dependencies: [measure]
                    container:
                      image: busybox:1.37
                      command: [sh, -ec, 'cd $KUBEBENCH_EXP_PATH; echo "{\\"answer\\": $(cat output/raw)}" >result/result.json']
                  - name: report
                    dependencies: [convert]
                    container: {command: [reporter, csv, --input-file=result.json, --output-file=report.csv]}
                """.formatted(real.workers().get(0), namespace);
    }

    private List<KubeObject> workloads(String namespace) {
        return real.api().list(Source.of(Kind.JOB).in(namespace).labelled(Selector.parse(Kubebench.TASK)));
    }

    private static Cli.Ran sleep(Cli cli, String namespace, String seconds, Object... flags) {
        Stream<Object> benchmark = Stream.of(
                "--image", "busybox:1.37", "--metric", "seconds=real (\\S+)", "--", "time", "-p", "sleep", seconds);
        return start(cli, namespace, Stream.concat(Stream.of(flags), benchmark).toArray())
                .await();
    }

    private static Cli.Running start(Cli cli, String namespace, Object... flags) {
        return cli.start(Stream.concat(
                        Stream.of("kubebench", "run", "-n", namespace, "--engine", "jobs", "--timeout", "5m"),
                        Stream.of(flags))
                .toArray());
    }
}
