package dev.settle.kubebench;

import static dev.settle.kubebench.Benchmarks.stage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Kind;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.Fault;
import dev.settle.testing.FaultyProxy;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIT {
    private static final String SPEC = """
            arguments: {parameters: [{name: a, value: "1"}, {name: b, value: "10"}]}
            metrics: [{name: seconds, better: lower, tolerance: 25%}]
            tasks:
              - name: work
                container: {image: i, args: ["{{workflow.parameters.a}}", "{{workflow.parameters.b}}"]}
            """;

    private final TestCluster cluster = TestCluster.fresh();
    private final Bench bench = new Bench(cluster);

    @TempDir
    Path folder;

    @Test
    void theExamplesAreSimulatedAndGiveNoNumbers() {
        Cli.Ran ran = bench.cli()
                .run("kubebench", "run", "-f", "examples/kubebench", "--engine", "jobs", "-o", "json")
                .exits(0);

        assertThat(ran.json().path("rows")).hasSize(2).allSatisfy(row -> {
            assertThat(row.path("simulated").asBoolean()).isTrue();
            assertThat(row.path("metrics")).isEmpty();
        });
        assertThat(bench.cli().run("kubebench", "results", "checksum").out()).contains("Simulated");
        assertThat(bench.created(Kind.JOB)).isEmpty();
        bench.all(Kubebench.KIND).forEach(StatusRules::check);
    }

    @Test
    void aSweepGivesALabelledRowForEachPointAndOutlivesItsPods() throws IOException {
        takes(1);
        Cli.Ran ran = bench.run(SPEC, "--param", "a=1,2", "--param", "b=10,20,30", "--parallel", 3)
                .exits(0);
        bench.all(Kind.JOB).forEach(job -> cluster.api().delete(job, false));
        TestCluster.eventually().until(() -> bench.all(Kind.POD).isEmpty());
        Path report = folder.resolve("report.html");

        assertThat(ran.out()
                        .lines()
                        .map(line -> line.replaceAll("^\\S+ +\\S+ +", "").replaceAll(" +", " ")))
                .containsExactly(
                        "A B VERDICT TRIALS SECONDS",
                        "1 10 Succeeded 1/1 10",
                        "1 20 Succeeded 1/1 20",
                        "1 30 Succeeded 1/1 30",
                        "2 10 Succeeded 1/1 20",
                        "2 20 Succeeded 1/1 40",
                        "2 30 Succeeded 1/1 60");
        assertThat(bench.cli()
                        .run("kubebench", "results", "--html", report)
                        .exits(0)
                        .out())
                .isEqualTo(ran.out());
        assertThat(report).content().contains("a=2, b=30");
        JsonNode row = bench.cli()
                .run("kubebench", "results", "bench", "-o", "json")
                .json()
                .at("/rows/0");
        assertThat(List.of(row.path("images"), row.path("nodes"), row.path("hardware")))
                .allMatch(list -> list.size() == 1);
    }

    @Test
    void noMoreTrialsRunAtOnceThanAsked() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(stage("work"), hold);
        Cli.Running running = bench.start(SPEC, "--repeat", 5, "--parallel", 2);
        TestCluster.eventually()
                .ignoreExceptions()
                .until(() -> bench.all(Kind.POD).size() == 2
                        && bench.all(Kubebench.KIND).stream()
                                        .filter(job -> job.condition("Ready").isPresent())
                                        .count()
                                == 5);

        assertThat(cluster.jobsCreated()).hasSize(2);
        hold.release();
        running.await().exits(0);
        assertThat(cluster.jobsCreated()).hasSize(5);
    }

    @Test
    void aSlowerRunExitsFiveAndOneWithinTheToleranceDoesNot() throws IOException {
        takes(1);
        Path baseline = Files.writeString(
                folder.resolve("main.json"),
                bench.run(SPEC, "-o", "json").exits(0).out());
        assertThat(bench.cli().run("kubebench", "compare", baseline).exits(2).err())
                .contains("the baseline itself");

        takes(1.1);
        assertThat(bench.run(SPEC, "--baseline", baseline, "--run-id", "a-gated")
                        .exits(0)
                        .out())
                .contains("WithinTolerance");
        assertThat(bench.cli()
                        .run("kubebench", "run", "--run-id", "a-gated")
                        .exits(2)
                        .err())
                .contains("started with --baseline");
        takes(1.3);
        Path junit = folder.resolve("junit.xml");
        assertThat(bench.run(SPEC, "--baseline", baseline, "--junit", junit)
                        .exits(5)
                        .err())
                .contains("seconds (a=1, b=10) went from 10 to 13, +30%");
        assertThat(junit).content().contains("Regressed");
        bench.cli().run("kubebench", "compare", baseline).exits(5);

        assertThat(bench.run(SPEC, "--baseline", baseline, "--param", "a=2")
                        .exits(2)
                        .err())
                .contains("parameters are unlike");
        assertThat(bench.all(Kubebench.KIND)).hasSize(3);
    }

    @Test
    void eachRunIsNewAnIdResumesOneAndOldOnesAreDeleted() {
        takes(1);
        bench.run(SPEC, "--run-id", "a").exits(0);
        bench.run(SPEC, "--run-id", "a").exits(0);
        bench.cli().run("kubebench", "run", "--run-id", "a").exits(0);
        assertThat(bench.run(SPEC, "--run-id", "a", "--param", "a=7").exits(2).err())
                .contains("another --run-id");
        assertThat(cluster.jobsCreated()).hasSize(1);

        bench.run(SPEC).exits(0);
        bench.run(SPEC, "--keep", 2).exits(0);

        assertThat(cluster.jobsCreated()).hasSize(3);
        assertThat(bench.all(Kubebench.KIND))
                .hasSize(2)
                .noneMatch(job -> job.name().equals("bench-a"));
    }

    @Test
    void applyRunsOnceAndAChangedSpecNeedsRerun() {
        Function<String, Cli> with = image -> bench.cli()
                .reading(Benchmarks.manifest(
                        "bench", "{engine: jobs, tasks: [{name: a, container: {image: " + image + "}}]}"));
        with.apply("one").run("apply", "-f", "-").exits(0);
        with.apply("one").run("apply", "-f", "-").exits(0);
        assertThat(with.apply("two").run("apply", "-f", "-").exits(2).err()).contains("--rerun");
        assertThat(cluster.jobsCreated()).hasSize(1);

        with.apply("two").run("apply", "-f", "-", "--rerun").exits(0);

        assertThat(cluster.jobsCreated()).hasSize(2);
        assertThat(bench.events())
                .contains(
                        "Normal Created: Job created successfully", "Normal Synced: KubebenchJob synced successfully");
    }

    @Test
    void aBenchmarkFromFlagsNeedsNoAgentImageAndOnlyRightsInItsNamespace() {
        bench.cli().run("controller", "install", "--crds-only").exits(0);
        Path user = cluster.limitedUser(
                List.of(
                        TestCluster.rule(
                                "kubeflow.org", "kubebenchjobs,kubebenchjobs/status", "get,list,watch,create,patch"),
                        TestCluster.rule(
                                "batch,coordination.k8s.io",
                                "jobs,leases",
                                "get,list,watch,create,update,patch,delete"),
                        TestCluster.rule("", "pods,pods/log,events", "get,list,watch,create")),
                List.of());
        cluster.script(stage("run"), Behaviour.succeed("").logging("speed: 42.5 MB/s\n"));

        Cli.Ran ran = bench.cli()
                .with("KUBECONFIG", user)
                .with("SETTLE_AGENT_IMAGE", null)
                .run(
                        "kubebench",
                        "run",
                        "-n",
                        cluster.namespace(),
                        "--image",
                        "i",
                        "--metric",
                        "speed=speed: (\\S+)",
                        "-o",
                        "csv",
                        "--",
                        "sh",
                        "-c",
                        "echo $$")
                .exits(0);

        assertThat(ran.out()).contains(",Succeeded,1,42.5,");
        assertThat(ran.err()).contains("on the jobs engine");
    }

    @Test
    void anInterruptCancelsEveryTrialAndKeepsWhatWasMeasured() {
        cluster.script(stage("work"), Behaviour.hold().logging("so far 3\n"));
        Cli.Running running = bench.start(SPEC, "--metric", "seconds=so far (\\d+)", "--repeat", 2, "-o", "json");
        running.awaitSaying("work: running");

        JsonNode row = running.interrupt().exits(3).json().at("/rows/0");

        assertThat(row.path("verdict").asText()).isEqualTo("Stopped");
        assertThat(row.at("/metrics/seconds/median").asInt()).isEqualTo(3);
        assertThat(bench.all(Kind.JOB)).isEmpty();
        assertThat(cluster.jobsCreated()).hasSize(1);
    }

    @Test
    void aRunThatIsLeftRunningCanBeCancelledLater() {
        cluster.script(stage("work"), Behaviour.hold());
        Cli.Running running = bench.start(SPEC, "--keep-running", "--run-id", "left");
        running.awaitSaying("work: running");
        assertThat(running.interrupt().exits(3).err()).contains("--run-id left");
        assertThat(bench.all(Kind.JOB)).hasSize(1);

        bench.cli().run("kubebench", "cancel", "left").exits(0);

        assertThat(bench.all(Kind.JOB)).isEmpty();
    }

    @Test
    void whatThisClusterCannotRunIsRefusedBeforeAnythingIsStored() {
        bench.cli().run("controller", "install", "--crds-only").exits(0);

        assertThat(bench.run(SPEC, "--queue", "nowhere").exits(2).err()).contains("named nowhere");
        assertThat(bench.run(SPEC, "--dry-run").exits(0).out()).contains("run task work");
        assertThat(bench.all(Kubebench.KIND)).isEmpty();
    }

    @Test
    void theControllerFinishesASweepThatItsCommandLeft() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(stage("work"), hold);
        bench.cli().run("controller", "install", "--crds-only").exits(0);
        Cli.Running command = bench.start(SPEC, "--repeat", 2, "--keep-running");
        command.awaitSaying("work: running");
        command.interrupt().exits(3);
        hold.release(Behaviour.succeed("{\"seconds\": 6}"));

        Cli.Running controller = bench.cli().start("controller", "serve", "--controllers", "kubebench", "--port", 0);
        try {
            TestCluster.eventually()
                    .until(() -> bench.all(Kubebench.KIND).stream().allMatch(Kubebench::isOver));
        } finally {
            controller.interrupt();
        }

        assertThat(bench.cli().run("kubebench", "results", "-o", "csv").out()).contains(",Succeeded,2,1,10,6,");
    }

    @Test
    void requestsGrowInStepWithTheNumberOfTrials() {
        bench.cli().run("controller", "install", "--crds-only").exits(0);
        takes(1);

        assertThat(requestsFor(24)).isLessThan(requestsFor(6) * 5);
    }

    private long requestsFor(int trials) {
        try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), Fault.NONE)) {
            proxy.cli(cluster)
                    .reading(Benchmarks.manifest("bench", SPEC))
                    .run("kubebench", "run", "-f", "-", "--engine", "jobs", "--repeat", trials, "--parallel", trials)
                    .exits(0);
            return proxy.requests().stream()
                    .filter(request -> !request.isLease())
                    .count();
        }
    }

    /** The work takes the product of its two arguments and this factor. */
    private void takes(double factor) {
        cluster.script((pod, container) -> {
            JsonNode arguments = pod.at("/spec/containers/0/args");
            return Behaviour.succeed("{\"seconds\": "
                    + factor * arguments.path(0).asInt() * arguments.path(1).asInt() + "}");
        });
    }
}
