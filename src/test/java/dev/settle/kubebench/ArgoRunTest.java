package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgoRunTest {
    private static final String SPEC =
            "tasks: [{name: a, container: {image: i}}, {name: b, dependencies: [a], container: {image: i}}]";

    private final Scene scene = new Scene(SPEC, true);

    @Test
    void theStatusIsMirroredAndTheResultsAreReadFromThePods() {
        scene.settle();
        argoSays(
                "{phase: Running, progress: 1/2, nodes: {n1: {phase: Running}}, futureField: 7, storedTemplates: {x: {}}}");
        scene.settle();

        assertThat(scene.status().engine()).isEqualTo(Engine.ARGO);
        assertThat(scene.job.text("/status/phase")
                        + scene.job.text("/status/progress")
                        + scene.job.text("/status/nodes/n1/phase"))
                .isEqualTo("Running1/2Running");
        assertThat(scene.status().workflow()).isEqualTo(Benchmarks.yaml("{phase: Running, futureField: 7}"));

        argoEnds("phase: Succeeded", scene.exit(workflow(), "b", 0, "{\"m\": 4}"));

        assertThat(scene.pass().outcome()).isInstanceOf(Outcome.Settled.class);
        assertThat(scene.status().tasks().get(1).found().metrics()).containsEntry("m", 4.0);
        assertThat(scene.status().tasks().get(0).found().notes().toString()).contains("no pod left");
        assertThat(scene.notices)
                .contains(
                        new Step.Notice(false, "Created", "Workflow created successfully"),
                        new Step.Notice(false, "Synced", "KubebenchJob synced successfully"));
    }

    @Test
    void podsAreNotListedOnceTheWatchHasShownTheirEnds() {
        scene.settle();
        scene.exit(workflow(), "a", 0, "");
        scene.exit(workflow(), "b", 0, "{\"m\": 4}");
        argoSays("phase: Succeeded");

        // The table would throw if it were asked for a list.
        assertThat(scene.settle()).isInstanceOf(Outcome.Settled.class);
        assertThat(scene.status().tasks().get(1).found().metrics()).containsEntry("m", 4.0);
    }

    @Test
    void aWorkflowThatArgoRejectsGivesItsMessage() {
        scene.settle();
        argoEnds("{phase: Error, message: invalid spec}");

        assertThat(scene.settle())
                .isEqualTo(new Outcome.Failed("WorkflowError", "its Workflow ended as Error: invalid spec"));
        assertThat(scene.status().phase()).isEqualTo("Error");
    }

    @Test
    void aWorkflowThatArgoDoesNotTouchFailsAndIsRemoved() {
        scene.settle();
        scene.view.at(TableView.START.plusSeconds(59));
        assertThat(scene.settle()).isInstanceOf(Outcome.Working.class);

        scene.view.at(TableView.START.plusSeconds(60));

        assertThat(scene.settle())
                .isInstanceOf(Outcome.Failed.class)
                .extracting(Outcome::message)
                .asString()
                .contains("--engine jobs");
        assertThat(scene.changes).containsExactly("create Workflow", "delete Workflow");
    }

    @Test
    void aDeletedWorkflowIsNotMadeAgain() {
        scene.settle();
        scene.remove(workflow());

        assertThat(scene.settle().reason()).isEqualTo("WorkflowDeleted");
        assertThat(scene.changes).containsExactly("create Workflow");
    }

    @Test
    void someoneElsesWorkflowIsLeftAlone() {
        scene.put(KubeObject.of(Kubebench.WORKFLOW.ref("team", "bench"), "status", Map.of("phase", "Succeeded")));

        assertThat(scene.settle())
                .isEqualTo(new Outcome.Failed(
                        "ErrResourceExists", "Workflow already exists and is not managed by KubebenchJob"));
        assertThat(scene.notices).extracting(Step.Notice::reason).containsExactly("ErrResourceExists");
        assertThat(scene.changes).isEmpty();
    }

    @Test
    void aJobMadeAgainDoesNotTakeTheOldWorkflowsSuccess() {
        KubeObject old = KubeObject.of(Kubebench.WORKFLOW.ref("team", "bench"), "status", Map.of("phase", "Succeeded"))
                .ownedBy(scene.job.withMetadata("uid", "earlier"));
        scene.put(old);
        assertThat(scene.settle()).isInstanceOf(Outcome.Working.class);

        scene.remove(old);

        assertThat(scene.settle()).isInstanceOf(Outcome.Working.class);
        assertThat(scene.changes).containsExactly("create Workflow");
    }

    @Test
    void aRefusedWorkflowGivesAWarningAndAStatusWithTheCause() {
        scene.view.refusing(Kubebench.WORKFLOW.ref("team", "bench"), "quota");

        assertThat(scene.settle().message()).isEqualTo("Workflow failed to be created: quota");
        assertThat(scene.notices)
                .containsExactly(
                        new Step.Notice(true, "ErrResourceNotCreated", "Workflow failed to be created: quota"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCancelOrAStuckPodStopsTheWorkflowAndWaitsForItsCleanUp(boolean cancel) {
        scene.settle();
        argoSays("phase: Running");
        if (cancel) {
            scene.job = scene.job.withAnnotations(Map.of(Requests.CANCEL, "interrupted"));
        } else {
            scene.pod(workflow(), "a", "Pending", Benchmarks.yaml("waiting: {reason: InvalidImageName}"));
        }

        assertThat(scene.settle().reason()).isEqualTo("Stopping");
        assertThat(scene.changes).containsExactly("create Workflow", "patch {\"spec\":{\"shutdown\":\"Stop\"}}");
        argoEnds("{phase: Failed, message: Stopped with strategy 'Stop'}");
        assertThat(scene.settle().message()).contains(cancel ? "cancelled" : "InvalidImageName");
    }

    @Test
    void aHugeStatusIsNotMirrored() {
        scene.settle();
        argoSays("{phase: Running, progress: 0/2, compressedNodes: " + "x".repeat(900_000) + "}");
        scene.settle();

        assertThat(Json.text(scene.job)).hasSizeLessThan(10_000).contains("0/2");
    }

    @Test
    void aJobThatKubebenchFinishedStaysFinished() {
        scene.job = scene.job.with("status", Benchmarks.yaml("{phase: Succeeded, startedAt: null, outputs: {}}"));

        assertThat(scene.settle()).isInstanceOf(Outcome.Settled.class);
        assertThat(scene.changes).isEmpty();
    }

    @Test
    void theEngineCanBeChosenAndRefusesWhatItCannotDo() {
        Scene asked = new Scene("engine: jobs\n" + SPEC, true);
        Scene absent = new Scene("engine: argo\n" + SPEC, false);
        Scene artifacts = new Scene("arguments: {artifacts: [{name: data, raw: {data: x}}]}\n" + SPEC, false);
        asked.settle();

        assertThat(asked.changes).containsExactly("create a");
        assertThat(absent.settle().message()).contains("no Argo Workflows");
        assertThat(artifacts.settle().message()).contains("spec.arguments.artifacts: the jobs engine cannot");
    }

    private KubeObject workflow() {
        return scene.child("Workflow");
    }

    private void argoSays(String status) {
        scene.put(workflow().with("status", Benchmarks.yaml(status)));
    }

    private void argoEnds(String status, KubeObject... pods) {
        argoSays(status);
        Selector own = Selector.of(Map.of(Kubebench.EXPERIMENT, scene.status().experimentId()));
        scene.view.answering(new Harvest.LatestPods("team", own), List.of(pods));
    }
}
