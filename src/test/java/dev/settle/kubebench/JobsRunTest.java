package dev.settle.kubebench;

import static dev.settle.kubebench.model.Verdict.Failed;
import static dev.settle.kubebench.model.Verdict.Skipped;
import static dev.settle.kubebench.model.Verdict.Stopped;
import static dev.settle.kubebench.model.Verdict.Succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.Termination;
import dev.settle.kubebench.plan.StageJobs;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobsRunTest {
    private static final String DIAMOND = """
            timeout: 1h
            tasks:
              - {name: end, dependencies: [left, right], container: {image: i}}
              - {name: left, container: {image: i}}
              - {name: right, container: {image: i}}
            """;
    private static final String PASSING = """
            tasks:
              - name: a
                container: {image: i, command: [x]}
                outputs: {parameters: [{name: o, globalName: g, valueFrom: {path: /o}}, {name: p, valueFrom: {path: /p, default: none}}]}
              - name: b
                dependencies: [a]
                inputs: {parameters: [{name: in, value: "<{{workflow.outputs.parameters.g}}>"}]}
                container: {image: i, args: ["{{inputs.parameters.in}}"]}
            """;

    @Test
    void aTaskStartsInThePassThatSeesItsLastDependencyEnd() {
        Scene scene = started(DIAMOND);
        assertThat(scene.changes).containsExactly("create left", "create right");

        scene.exit("left", 0, "");
        assertThat(scene.pass().changes()).isEmpty();
        scene.exit("right", 0, "");
        assertThat(scene.pass().changes()).hasSize(1);

        scene.exit("end", 0, "{\"m\": 2}");
        assertThat(scene.settle()).isEqualTo(new Outcome.Settled("Succeeded", "3 tasks succeeded (engine jobs)"));
        assertThat(scene.status().tasks().get(0).found().metrics()).containsEntry("m", 2.0);
        assertThat(scene.notices).extracting(Step.Notice::reason).containsExactly("Created", "Synced");
    }

    @Test
    void aFailureIsStoredBeforeTheOtherTasksAreStopped() {
        Scene scene = started(DIAMOND);
        scene.exit("left", 3, "{\"partial\": 1}");

        assertThat(scene.pass().changes()).isEmpty();
        assertThat(scene.settle())
                .isEqualTo(new Outcome.Failed(
                        "TaskFailed", "task left: container main exited with code 3\nlast log lines:\nlast words"));
        assertThat(scene.changes).endsWith("create right", "delete right");
        assertThat(scene.verdicts())
                .containsOnly(entry("left", Failed), entry("right", Stopped), entry("end", Skipped));
        assertThat(scene.status().tasks().get(1).found().metrics()).containsEntry("partial", 1.0);
    }

    @Test
    void aSidecarThatLivesOnIsStoppedOnceTheResultsAreStored() {
        Scene scene = started("tasks: [{name: a, container: {image: i}}]");
        KubeObject pod = scene.exit("a", 0, "");
        pod.json()
                .withObject("/status")
                .put("phase", "Running")
                .withArrayProperty("containerStatuses")
                .add(Benchmarks.yaml("{name: proxy, state: {running: {}}}"));

        assertThat(scene.pass().changes()).isEmpty();
        assertThat(scene.settle()).isInstanceOf(Outcome.Settled.class);
        assertThat(scene.changes).containsExactly("create a", "delete a");
    }

    @Test
    void aContainerThatExitsWellWhenItIsEvictedHasNotFinishedItsBenchmark() {
        Scene scene = started("tasks: [{name: a, container: {image: i}}]");
        KubeObject pod = scene.pod(scene.child("a"), "a", "Running", endedAfter(20));
        pod.json()
                .withObject("/status")
                .set(
                        "conditions",
                        Json.array(List.of(Json.object(
                                "type", "DisruptionTarget",
                                "status", "True",
                                "message", "drained",
                                "lastTransitionTime", TableView.START.plusSeconds(19)))));

        assertThat(scene.settle()).isEqualTo(new Outcome.Failed("TaskFailed", "task a: evicted: drained"));
    }

    @ParameterizedTest
    @CsvSource({"59,Succeeded", "60,TimedOut"})
    void norHasOneThatExitsWellWhenItsTimeIsUp(int seconds, String reason) {
        Scene scene = started("tasks: [{name: a, timeout: 1m, container: {image: i}}]");
        KubeObject pod = scene.pod(scene.child("a"), "a", "Running", endedAfter(seconds));
        pod.json().withObject("/status").put("startTime", TableView.START.toString());

        assertThat(scene.settle().reason()).isEqualTo(reason);
    }

    private static JsonNode endedAfter(int seconds) {
        return Json.object(
                "terminated", Json.object("exitCode", 0, "finishedAt", TableView.START.plusSeconds(seconds)));
    }

    @Test
    void aDeletedJobFailsTheRunAndIsNotMadeAgain() {
        Scene scene = started(DIAMOND);
        scene.remove(scene.child("left"));

        assertThat(scene.settle().message()).matches("task left: its job/.* was deleted");
        assertThat(scene.changes).containsOnlyOnce("create left");
    }

    @Test
    void aPodThatCannotPullItsImageFailsTheRunAndIsRemoved() {
        Scene scene = started(DIAMOND);
        scene.pod(
                scene.child("left"),
                "left",
                "Pending",
                Benchmarks.yaml("waiting: {reason: ImagePullBackOff, message: not found}"));
        assertThat(scene.settle()).isInstanceOf(Outcome.Working.class);

        scene.view.at(TableView.START.plusSeconds(30));

        assertThat(scene.settle().message()).contains("task left", "ImagePullBackOff: not found");
        assertThat(scene.changes).contains("delete left");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Cancelled", "TimedOut", "SpecChanged"})
    void anEarlyEndStopsWhatRunsAndKeepsWhatWasMeasured(String reason) {
        Scene scene = started(DIAMOND);
        scene.exit("left", 0, "{\"m\": 1}");
        switch (reason) {
            case "Cancelled" -> scene.job = scene.job.withAnnotations(Map.of(Requests.CANCEL, "interrupted"));
            case "TimedOut" -> scene.view.at(TableView.START.plusSeconds(3600));
            default -> scene.job = scene.job.with("spec", Benchmarks.yaml(DIAMOND.replace("1h", "2h")));
        }

        assertThat(scene.settle())
                .isInstanceOf(Outcome.Failed.class)
                .extracting(Outcome::reason)
                .isEqualTo(reason);
        assertThat(scene.verdicts())
                .containsOnly(entry("left", Succeeded), entry("right", Stopped), entry("end", Skipped));
        assertThat(scene.changes).endsWith("create right", "delete right");
    }

    @Test
    void aFinishedJobNeverRunsAgainAndDoesNotVouchForANewSpec() {
        Scene scene = started("tasks: [{name: a, container: {image: i}}]");
        scene.exit("a", 0, "");
        scene.settle();
        scene.remove(scene.child("a"));

        assertThat(scene.settle()).isInstanceOf(Outcome.Settled.class);
        scene.job = scene.job.with("spec", Benchmarks.yaml("tasks: [{name: a, container: {image: other}}]"));
        assertThat(scene.settle())
                .isInstanceOf(Outcome.Failed.class)
                .extracting(Outcome::message)
                .asString()
                .contains("--rerun");
        assertThat(scene.changes).containsExactly("create a");
    }

    @Test
    void aRefusedJobGivesAWarningWithTheCause() {
        Scene scene = new Scene("tasks: [{name: a, container: {image: i}}]", false);
        scene.pass();
        scene.view.refusing(StageJobs.ref(Preparation.recorded(scene.job), "a"), "denied by a policy");

        assertThat(scene.settle().message()).contains("denied by a policy");
        assertThat(scene.notices)
                .contains(
                        new Step.Notice(true, "ErrResourceNotCreated", "Job failed to be created: denied by a policy"));
    }

    @Test
    void anOutputReachesTheNextTaskAsText() {
        Scene scene = started(PASSING);
        scene.exit("a", 0, Termination.encode(Map.of("o", "say \"hi\"\n\n")));
        scene.settle();

        assertThat(scene.child("b").text("/spec/template/spec/containers/0/args/0"))
                .isEqualTo("<say \"hi\"\n>");
        assertThat(scene.status().tasks().get(0).outputs()).containsEntry("p", "none");
    }

    @ParameterizedTest
    @CsvSource({"0,wrote no file /o", "4096,under 4 KiB"})
    void anOutputThatIsMissingOrCutFailsItsTask(int length, String message) {
        Scene scene = started(PASSING);
        scene.exit("a", 0, "x".repeat(length));

        assertThat(scene.settle().message()).contains(message);
        assertThat(scene.changes).containsExactly("create a");
    }

    @ParameterizedTest
    @CsvSource({"true,0,true", "true,1,true", "false,1,true", "false,0,false"})
    void cleaningUpNeverChangesAFailureIntoASuccess(boolean autoDelete, int exit, boolean cleans) {
        Scene scene = started(
                Benchmarks.resourceTask("{autoWatch: {}, autoDelete: " + autoDelete + "}", Benchmarks.workload("w")));
        scene.exit("load", exit, exit == 0 ? "" : "job/w failed");

        assertThat(scene.settle() instanceof Outcome.Working).isEqualTo(cleans);
        if (cleans) {
            scene.exit("load-cleanup", 0, "");
        }
        assertThat(scene.settle()).isInstanceOf(exit == 0 ? Outcome.Settled.class : Outcome.Failed.class);
    }

    @Test
    void aCleanUpThatFailsIsTheVerdict() {
        Scene scene = started(Benchmarks.resourceTask("autoDelete: true", Benchmarks.workload("w")));
        scene.exit("load", 0, "");
        scene.settle();
        scene.exit("load-cleanup", 1, "jobs is forbidden");

        assertThat(scene.settle())
                .isEqualTo(new Outcome.Failed(
                        "CleanupFailed", "the objects of task load could not be cleaned up: jobs is forbidden"));
    }

    @Test
    void aTrialWaitsForTheOneBeforeItAndForWhatThatWasWaitingFor() {
        Scene scene = new Scene("{after: second, tasks: [{name: a, container: {image: i}}]}", false);
        KubeObject first = Benchmarks.job("first", "{}");
        scene.view.with(first, Benchmarks.job("second", "after: first").with("status", Map.of("phase", "Failed")));
        assertThat(scene.settle().message()).isEqualTo("waiting for kubebenchjob/first");

        scene.view.with(first.with("status", Map.of("phase", "Succeeded")));
        scene.settle();

        assertThat(scene.changes).containsExactly("create a");
    }

    @Test
    void theConfigOfTheStartHoldsToTheEnd() {
        Scene scene = new Scene(PASSING, false);
        Ref ref = Kind.CONFIG_MAP.ref("settle-system", KubebenchConfig.CONFIG_MAP);
        scene.lookup(
                ref,
                KubeObject.of(
                        ref,
                        "data",
                        Map.of(
                                KubebenchConfig.KEY,
                                "defaultManagedVolumes: {workflowVolume: {name: scratch, emptyDir: {}}}")));
        scene.settle();
        scene.lookup(ref, null);
        scene.exit("a", 0, Termination.encode(Map.of("o", "")));
        scene.settle();

        assertThat(scene.child("b").at("/spec/template/spec/volumes").findValuesAsText("name"))
                .contains("scratch");
    }

    @Test
    void aQueueIsWhicheverSchedulersItIsAndMustExist() {
        for (boolean exists : List.of(true, false)) {
            Scene scene = new Scene("{queue: {name: q}, tasks: [{name: a, container: {image: i}}]}", false);
            Ref queue = Surroundings.VOLCANO_QUEUE.ref("", "q");
            scene.view.answering(new Query.Served("kueue.x-k8s.io", "", "LocalQueue"), Optional.empty());
            scene.view.answering(new Query.Served("scheduling.volcano.sh", "", "Queue"), Optional.of(queue.kind()));
            scene.lookup(queue, exists ? KubeObject.of(queue) : null);
            Outcome outcome = scene.settle();

            assertThat(exists ? scene.child("a").text("/spec/template/spec/schedulerName") : outcome.message())
                    .contains(exists ? "volcano" : "no Kueue LocalQueue or Volcano Queue named q");
        }
    }

    @Test
    void theControllerMayNotReachIntoPodsOrListSecrets() {
        List<Permission> permissions = new KubebenchFeature().permissions();

        assertThat(permissions).extracting(Permission::resource).doesNotContain("pods/exec", "*");
        assertThat(permissions)
                .filteredOn(permission -> permission.resource().equals("secrets"))
                .flatMap(Permission::verbs)
                .containsOnly("get", "create");
    }

    @Test
    void nodesThatDifferOnlyInAFewPagesAreAlike() {
        Function<String, String> describe = memory -> Harvest.describe(KubeObject.of(
                        Kind.NODE.ref("", "n"),
                        "status",
                        Benchmarks.yaml("{nodeInfo: {architecture: arm64}, capacity: {cpu: '8', memory: " + memory
                                + ", nvidia.com/gpu: '2', pods: '110'}}"))
                .withLabels(Map.of("nvidia.com/gpu.product", "L4")));

        assertThat(describe.apply("32863012Ki"))
                .isEqualTo(describe.apply("32861988Ki"))
                .isEqualTo("arm64 8 cpu 31Gi 2 L4");
    }

    private static Scene started(String spec) {
        Scene scene = new Scene(spec, false);
        scene.settle();
        return scene;
    }
}
