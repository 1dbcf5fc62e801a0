package dev.settle.executor;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Source;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.RealCluster;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real containers. All the tests run at once, because the slowest has to wait for its deadline. */
class ExecutorE2E {
    @Test
    void eachWayToEndGivesItsVerdictReasonAndEvents(@TempDir Path folder) throws Exception {
        try (RealCluster real = RealCluster.connect();
                Scenario scenario = new Scenario();
                FileServer server = new FileServer(real.host());
                GitServer repository = new GitServer(folder)) {
            repository.commit("e2e/run.sh", "touch report && echo from git as $(id -u)");
            repository.require(Credentials.basic("git", "hunter2"));
            String namespace = real.newNamespace();
            // It prints little: containerd 1.6 can lose the end of a burst of output that comes just before an exit.
            String lines = IntStream.rangeClosed(1, 3000)
                    .mapToObj(i -> "ran=$((ran + 1)) # line " + i + " of a test that is too long to be an argument\n")
                    .collect(Collectors.joining("", "", "echo $ran lines ran\n"));
            String more = scenario.webhook()
                    + "---\n{apiVersion: v1, kind: Secret, metadata: {name: git}, stringData: {token: hunter2}}\n"
                    + Scenario.test("long", Json.object("content", Json.object("type", "string", "data", lines)))
                    + Scenario.test(
                            "url",
                            "content: {type: file-uri, uri: '%s'}"
                                    .formatted(server.serve(
                                            "/test.sh", "echo from a URL".getBytes(StandardCharsets.UTF_8))))
                    + Scenario.test("git", """
                            content: {type: git, repository: {uri: '%s', workingDir: e2e, tokenSecret: {name: git, key: token}}}
                            executionRequest:
                              command: [sh, run.sh]
                              jobTemplate: 'spec: {template: {spec: {securityContext: {runAsUser: 1000}}}}'
                            """.formatted(repository.on(server)));

            Cli.Ran ran = Cli.in(real.environment())
                    .reading(more)
                    .run(
                            "executor",
                            "run",
                            "-n",
                            namespace,
                            "-o",
                            "json",
                            "--timeout",
                            "5m",
                            "--run-id",
                            "a",
                            "-f",
                            Scenario.EXAMPLES,
                            "-f",
                            "src/test/resources/executor/verdicts.yaml",
                            "-f",
                            "-")
                    .exits(1);

            Map<String, JsonNode> statuses = Scenario.statuses(ran.json());
            assertThat(statuses.entrySet().stream()
                            .map(found -> entry(found.getKey(), Scenario.verdict(found.getValue()))))
                    .as(ran.err())
                    .containsExactly(
                            entry("bad-image", "failed InvalidImageName"),
                            entry("fails", "failed TestFailed"),
                            entry("git", "passed Passed"),
                            entry("long", "passed Passed"),
                            entry("no-command", "failed StartError"),
                            entry("out-of-memory", "failed OOMKilled"),
                            entry("read-only", "passed FailedAsExpected"),
                            entry("runner", "failed TestFailed"),
                            entry("sidecar", "passed Passed"),
                            entry("smoke", "passed Passed"),
                            entry("too-slow", "timeout DeadlineExceeded"),
                            entry("url", "passed Passed"));
            assertThat(ran.err())
                    .contains("fails-a | token ***, price $$5 $(CI)\n", "fails-a | tidied", "exited with code 3")
                    .contains("long-a | 3000 lines ran", "git-a | from git as 1000", "url-a | from a URL")
                    .contains(
                            "runner-a | got its JSON", "2 of 9 checks failed", "ran out of memory", "deadline of 20s");
            assertThat(ran.out() + ran.err() + scenario.events()).doesNotContain("hunter2");
            assertThat(scenario.eventsOf("smoke"))
                    .startsWith("start-test")
                    .contains("end-test-success")
                    .doesNotContain("end-test-failed");
            assertThat(scenario.eventsOf("fails"))
                    .startsWith("start-test")
                    .contains("end-test-failed")
                    .doesNotContain("end-test-success");
            assertThat(scenario.eventsOf("out-of-memory"))
                    .startsWith("start-test")
                    .contains("end-test-failed");
            assertThat(scenario.eventsOf("too-slow"))
                    .startsWith("start-test")
                    .contains("end-test-timeout")
                    .doesNotContain("end-test-failed");
            assertThat(real.api().list(Source.of(Kind.JOB).in(namespace)))
                    .extracting(job -> job.label("test-name").orElseThrow())
                    .contains("smoke", "fails")
                    .doesNotContain("sidecar", "bad-image");
        }
    }
}
