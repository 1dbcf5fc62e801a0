package dev.settle.executor;

import static dev.settle.executor.Scenario.EXAMPLES;
import static dev.settle.executor.Scenario.EXECUTOR;
import static dev.settle.testing.TestCluster.eventually;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorIT {
    private static final String SECRET_TEST =
            Scenario.test("smoke", "executionRequest: {variables: {KEY: {type: secret, value: hunter2}}}");

    final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment()).with("SETTLE_AGENT_IMAGE", null);

    @Test
    void theExamplesAreSimulatedWithNoVerdictAndStoreNoDefinitions(@TempDir Path folder) throws IOException {
        Path report = folder.resolve("junit.xml");

        Cli.Ran ran =
                cli.run("executor", "run", "-f", EXAMPLES, "--junit", report).exits(0);

        assertThat(ran.out())
                .containsPattern("smoke +simulated")
                .containsPattern("read-only +simulated")
                .doesNotContain("passed");
        assertThat(Files.readString(report)).contains("<skipped");
        assertThat(stored(Kinds.RUN)).hasSize(2);
        assertThat(stored(Kinds.TEST)).isEmpty();
        assertThat(stored(Kinds.EXECUTOR)).isEmpty();
    }

    @Test
    void aRunnersStepsGoIntoTheReport(@TempDir Path folder) throws IOException {
        JsonNode result =
                Samples.yaml("{type: result, result: {status: failed, steps: [{name: login, status: failed}]}}");
        cluster.script(pod -> true, Behaviour.succeed("").logging(result + "\n"));
        String runner = Scenario.document(
                "executor.testkube.io/v1", "Executor", "runner", Samples.yaml("{image: i, types: [shell/script]}"));

        cli.reading(runner + SECRET_TEST)
                .run("executor", "run", "-f", "-", "--junit", folder.resolve("out"))
                .exits(1);

        assertThat(folder.resolve("out")).content().containsPattern("smoke\" name=\"login\">\\s*<failure");
    }

    @Test
    void showsTheLogWhileTheTestRunsAndExitsWithItsVerdict() {
        Behaviour.Hold hold = Behaviour.hold().logging("\u001b[32mkey is hunter2\u001b[0m\u0007\n");
        cluster.script(pod -> true, hold);

        Cli.Running running = cli.reading(SECRET_TEST).start("executor", "run", "-f", EXECUTOR, "-f", "-");
        eventually().until(() -> running.out().toString().contains("key is ***?"));
        assertThat(running.exit()).isNotDone();
        hold.release(Behaviour.fail(3, "").logging("the end\n"));
        Cli.Ran ran = running.await().exits(1);

        assertThat(ran.out())
                .containsOnlyOnce("key is")
                .contains("the end")
                .containsPattern("smoke +failed +TestFailed");
        assertThat(ran.err()).contains("exited with code 3");
        assertThat(ran.out() + ran.err() + stored(Kinds.RUN).get(0).at("/status") + Json.array(stored(Kind.JOB)))
                .doesNotContain("hunter2");
    }

    @Test
    void eachRunIsNewAndTellsItsTestAndTheWebhooks() {
        try (Scenario scenario = new Scenario()) {
            cli.reading(scenario.webhook())
                    .run("apply", "-f", EXAMPLES, "-f", "-")
                    .exits(0);
            cluster.script(pod -> true, Behaviour.fail(1, ""));
            cli.run("executor", "run", "smoke").exits(1);
            cluster.script(pod -> true, Behaviour.succeed(""));

            JsonNode second = Scenario.statuses(cli.run("executor", "run", "smoke", "-v", "TARGET=live", "-o", "json")
                            .exits(0)
                            .json())
                    .get("smoke");
            cli.run("executor", "run", "smoke", "--no-webhooks").exits(0);

            assertThat(second.path("previousStatus").asText()).isEqualTo("failed");
            assertThat(second.at("/latestExecution/name").asText()).isEqualTo("smoke-2");
            assertThat(second.at("/latestExecution/variables/TARGET/value").asText())
                    .isEqualTo("live");
            assertThat(scenario.eventsOf("smoke"))
                    .containsExactly(
                            "start-test",
                            "end-test-failed",
                            "become-test-down",
                            "start-test",
                            "end-test-success",
                            "become-test-up");
            KubeObject test = cluster.get(Kinds.TEST.ref(cluster.namespace(), "smoke"));
            assertThat(test.text("/status/latestExecution/number") + test.text("/status/latestExecution/status"))
                    .isEqualTo("3passed");
            assertThat(test.is("Ready")).isTrue();
            assertThat(cli.run("executor", "list").exits(0).out())
                    .containsPattern("shell +container +shell/script +busybox:1.37 +yes")
                    .containsPattern("smoke +shell/script +string +passed +yes")
                    .containsPattern("smoke +failed +TestFailed");
        }
    }

    @Test
    void aSelectorRunsItsTestsAtOnceAndOneFailureFailsTheCommand() {
        cli.reading(Scenario.test("other", "{}"))
                .run("apply", "-f", EXAMPLES, "-f", "-")
                .exits(0);
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);

        Cli.Running running = cli.start("executor", "run", "-l", "suite=example", "-o", "json");
        eventually().until(() -> stored(Kind.POD).size() == 2);
        hold.release(Behaviour.succeed(""));

        Map<String, JsonNode> statuses =
                Scenario.statuses(running.await().exits(1).json());
        assertThat(statuses.values()).map(Scenario::verdict).containsExactly("failed UnexpectedPass", "passed Passed");
        assertThat(cli.run("executor", "run", "-l", "suite=none").exits(2).err())
                .contains("that matches suite=none");
    }

    @Test
    void parallelLimitsHowManyRunAtOnce() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        String tests = IntStream.range(0, 5)
                .mapToObj(i -> Scenario.test("t" + i, "{}"))
                .collect(Collectors.joining());

        Cli.Running running =
                cli.reading(tests).start("executor", "run", "-f", EXECUTOR, "-f", "-", "--parallel", 2, "--no-logs");
        eventually()
                .until(
                        () -> stored(Kinds.RUN).stream()
                                .flatMap(run -> run.condition("Ready").stream())
                                .map(KubeObject.Condition::reason)
                                .sorted()
                                .toList(),
                        List.of("Queued", "Queued", "Queued", "Running", "Running")::equals);
        assertThat(stored(Kind.JOB)).hasSize(2);
        hold.release(Behaviour.succeed(""));

        running.await().exits(0);
        assertThat(cluster.jobsCreated()).hasSize(5);
    }

    @Test
    void anInterruptCancelsTheRun() {
        cluster.script(pod -> true, Behaviour.hold());
        try (Scenario scenario = new Scenario()) {
            Cli.Running running =
                    cli.reading(scenario.webhook()).start("executor", "run", "smoke", "-f", EXAMPLES, "-f", "-");
            running.awaitSaying("running as job/");

            assertThat(running.interrupt().exits(3).out()).containsPattern("smoke +aborted +Cancelled");
            assertThat(stored(Kind.JOB)).isEmpty();
            assertThat(scenario.eventsOf("smoke")).startsWith("start-test", "end-test-aborted");
        }
    }

    @Test
    void aRunThatIsLeftRunningCanBeResumedButNotChanged() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Cli.Running first = cli.start("executor", "run", "smoke", "-f", EXAMPLES, "--run-id", "b41", "--keep-running");
        first.awaitSaying("running as job/");
        assertThat(first.interrupt().exits(3).err()).contains("--run-id b41");
        hold.release(Behaviour.succeed("").logging("while nobody watched\n"));

        assertThat(cli.run("executor", "run", "--run-id", "b41").exits(0).out())
                .containsOnlyOnce("while nobody watched");
        cli.run("executor", "run", "smoke", "-f", EXAMPLES, "--run-id", "b41").exits(0);
        assertThat(cli.run("executor", "run", "smoke", "-f", EXAMPLES, "--run-id", "b41", "-v", "A=b")
                        .exits(2)
                        .err())
                .contains("give a new --run-id");
        assertThat(cluster.jobsCreated()).hasSize(1);
    }

    @Test
    void cancelStopsARunThatAnotherCommandDrives() {
        cluster.script(pod -> true, Behaviour.hold());
        Cli.Running running = cli.start("executor", "run", "smoke", "-f", EXAMPLES);
        running.awaitSaying("running as job/");

        assertThat(cli.run("executor", "cancel", "smoke").exits(0).out()).contains("aborted");

        assertThat(running.await().exits(1).err()).contains("cancelled with executor cancel");
        assertThat(stored(Kind.JOB)).isEmpty();
        assertThat(cli.run("executor", "cancel", "--all").exits(0).err()).contains("Nothing is running");
        cli.run("executor", "cancel", "unknown").exits(2);
    }

    @Test
    void anAppliedTestExecutionRunsOnce() {
        cluster.script(pod -> true, Behaviour.succeed(""));
        Cli applying = cli.reading(Scenario.document(
                "tests.testkube.io/v1", "TestExecution", "release", Samples.yaml("test: {name: smoke}")));

        applying.run("apply", "-f", "-", "-f", EXAMPLES).exits(0);
        String version = stored(Kinds.RUN).get(0).resourceVersion();
        applying.run("apply", "-f", "-", "-f", EXAMPLES).exits(0);

        assertThat(stored(Kinds.RUN).get(0).resourceVersion()).isEqualTo(version);
        assertThat(cluster.jobsCreated()).hasSize(1);
        applying.run("apply", "-f", "-", "--rerun").exits(0);
        assertThat(cluster.jobsCreated()).hasSize(2);
    }

    @Test
    void whatCannotRunIsRefusedBeforeAnythingIsChanged() {
        String support = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: support}}\n";

        assertThat(cli.reading(support + Scenario.test("odd", "type: k6/script"))
                        .run("executor", "run", "-f", EXAMPLES, "-f", "-")
                        .exits(2)
                        .err())
                .contains("stdin:", "test/odd: no Executor", "those seen are shell");
        assertThat(cli.reading(support)
                        .run("executor", "run", "-f", EXAMPLES, "-f", "-", "--dry-run")
                        .exits(0)
                        .out())
                .contains("configmap/support", "run test/smoke on executor/shell");
        assertThat(cli.run("executor", "run", "missing").exits(2).err()).contains("no Test named missing");

        assertThat(cluster.api().get(Kind.CONFIG_MAP.ref(cluster.namespace(), "support")))
                .isEmpty();
        assertThat(cluster.jobsCreated()).isEmpty();
    }

    @Test
    void aTypeClaimedTwiceIsReportedAndFilesWinOverTheCluster() {
        String rival = Scenario.document(
                "executor.testkube.io/v1", "Executor", "rival", Samples.yaml("{image: i, types: [shell/script]}"));

        assertThat(cli.reading(rival)
                        .run("apply", "-f", EXAMPLES, "-f", "-")
                        .exits(1)
                        .err())
                .contains("also claimed by executor/rival");

        assertThat(cli.run("executor", "run", "smoke").exits(2).err()).contains("claimed by rival, shell");
        cli.run("executor", "run", "smoke", "-f", EXECUTOR).exits(0);
    }

    @Test
    void troubleAroundATestIsNamedAndLeavesNothingRunning() {
        try (FileServer server = new FileServer()) {
            cluster.script(pod -> true, Behaviour.succeed(""));
            cluster.script(of("bad-image"), Behaviour.waiting("InvalidImageName", "not a name"));
            cluster.script((pod, container) -> container.equals("proxy") ? Behaviour.hold() : null);
            String tests = Scenario.test("bad-image", "{}")
                    + Scenario.test(
                            "sidecar",
                            "executionRequest: {jobTemplate: 'spec: {template: {spec: {containers: [{name: proxy, image: p}]}}}'}")
                    + Scenario.test(
                            "refused", "executionRequest: {jobTemplate: 'spec: {template: {spec: {dnsPolicy: Odd}}}'}")
                    + Scenario.test("no-content", "content: {type: file-uri, uri: '" + server.url("/gone") + "'}");

            Cli.Ran ran = Cli.in(cluster.environment())
                    .reading(tests)
                    .run("executor", "run", "-f", EXECUTOR, "-f", "-", "-o", "json")
                    .exits(1);

            assertThat(Scenario.statuses(ran.json()).values())
                    .map(Scenario::verdict)
                    .containsExactly(
                            "failed InvalidImageName", "failed ContentUnavailable", "failed Refused", "passed Passed");
            assertThat(ran.err()).contains("HTTP 404", "dnsPolicy");
            assertThat(stored(Kind.JOB)).singleElement().matches(of("no-content"));
        }
    }

    @Test
    void rightsInOneNamespaceAreEnoughAndWithoutSecretsTheOutputIsWithheld() {
        cli.run("apply", "-f", EXAMPLES).exits(0);
        cluster.api()
                .create(KubeObject.of(
                        Kind.SECRET.ref(cluster.namespace(), "keys"), "stringData", Map.of("key", "hunter2")));
        cluster.script(pod -> true, Behaviour.succeed("").logging("hunter2\n"));
        Path user = cluster.limitedUser(
                List.of(
                        rule("tests.testkube.io,executor.testkube.io", "*", "*"),
                        rule("batch,coordination.k8s.io", "jobs,leases", "*"),
                        rule("", "pods,pods/log,configmaps", "get,list,watch,create")),
                List.of());
        Cli limited = cli.with("KUBECONFIG", user);

        assertThat(limited.run("executor", "run", "smoke").exits(0).out()).contains("hunter2");
        assertThat(limited.run("executor", "run", "smoke", "--secret-variable", "KEY=keys/key")
                        .exits(0)
                        .out())
                .contains("may not be read: keys")
                .doesNotContain("hunter2");
    }

    private static Predicate<KubeObject> of(String test) {
        return object -> object.label("test-name").orElse("").equals(test);
    }

    private List<KubeObject> stored(Kind kind) {
        return new Shelf(List.of(), Optional.of(cluster.api()))
                .inCluster(Source.of(kind).in(cluster.namespace()));
    }
}
