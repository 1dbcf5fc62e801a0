package dev.settle.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.TableView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobStateTest {
    private final TableView view = new TableView();
    private KubeObject job = stored(
            Jobs.of(
                    Kind.JOB.ref("ns", "work"),
                    Map.of(),
                    Json.object("containers", List.of(Map.of("name", "main"))),
                    Duration.ofSeconds(90),
                    null),
            "job");

    @Test
    void everyJobHasADeadlineAndItsPodsComesFirst() {
        assertThat(job.at("/spec/template/spec/activeDeadlineSeconds").asInt()).isEqualTo(90);
        assertThat(job.at("/spec/activeDeadlineSeconds").asInt()).isGreaterThan(90);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Error | 3 | container main exited with code 3",
                "OOMKilled | 137 | ran out of memory",
                "StartError | 128 | ended with StartError"
            })
    void anEndedContainerFailsWithItsReasonAndLogBeforeItsJobKnows(String reason, int code, String message) {
        pod(Json.object("phase", "Failed", "containerStatuses", List.of(ended("main", code, reason))));
        JobState.Failed failed = (JobState.Failed) state();
        assertThat(failed.reason()).isEqualTo(reason);
        assertThat(failed.exitCode()).hasValue(code);
        assertThat(failed.explain()).contains(message, "last words");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"Evicted | low on memory", "DeadlineExceeded | past its deadline of 1m30s"})
    void anEndFromOutsideOutranksTheSignalThatCarriedIt(String reason, String message) {
        pod(Json.object(
                "phase", "Failed",
                "reason", reason,
                "message", "low on memory",
                "containerStatuses", List.of(ended("main", 137, "Error"))));
        assertThat(((JobState.Failed) state()).reason()).isEqualTo(reason);
        assertThat(((JobState.Failed) state()).explain()).contains(message, "last words");
    }

    @Test
    void aDeadlineThatDeletedThePodIsStillADeadline() {
        failJob("DeadlineExceeded");
        assertThat(((JobState.Failed) state()).message()).isEqualTo("ran past its deadline of 1m30s");
    }

    @Test
    void aFailedJobWaitsAMomentForItsPodsNews() {
        failJob("BackoffLimitExceeded");
        assertThat(state()).isInstanceOf(JobState.Running.class);
        assertThat(after(3)).isInstanceOf(JobState.Failed.class);
    }

    @ParameterizedTest
    @CsvSource({
        "InvalidImageName, 0",
        "ErrImageNeverPull, 0",
        "ImagePullBackOff, 20",
        "ErrImagePull, 20",
        "CreateContainerConfigError, 20"
    })
    void aContainerThatCannotStartFailsPromptly(String reason, int seconds) {
        pod(Json.object(
                "phase", "Pending",
                "containerStatuses", List.of(Json.object(
                        "name", "main",
                        "state", Json.object("waiting", Json.object("reason", reason, "message", "why"))))));
        if (seconds > 0) {
            assertThat(((JobState.Waiting) after(seconds - 1)).reason()).isEqualTo(reason);
        }
        assertThat(((JobState.Failed) after(seconds)).message()).contains(reason + ": why");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Unschedulable | 3 nodes did not match the selector | '' | true",
                "Unschedulable | 3 nodes did not match the selector | TriggeredScaleUp | false",
                "Unschedulable | 3 nodes did not match the selector | Nominated | false",
                "Unschedulable | 3 Insufficient cpu | '' | false",
                "SchedulingGated | gated | '' | false"
            })
    void waitingForRoomAQueueOrAnAutoscalerIsNoFailure(String reason, String message, String event, boolean fails) {
        KubeObject pod = pod(Json.object(
                "phase", "Pending",
                "conditions",
                List.of(Json.object("type", "PodScheduled", "status", "False", "reason", reason, "message", message))));
        event(pod, event, "");
        assertThat(((JobState.Waiting) after(1)).message()).contains(message);
        assertThat(after(60)).isInstanceOf(fails ? JobState.Failed.class : JobState.Waiting.class);
    }

    @Test
    void aVolumeThatNeverMountsIsFoundInTheEvents() {
        event(pod(Json.object("phase", "Pending")), "FailedMount", "secret \"key\" not found");
        assertThat(((JobState.Waiting) after(10)).message()).contains("not found");
        assertThat(((JobState.Failed) after(60)).message()).contains("secret \"key\" not found");
    }

    @Test
    void aPodThatAPolicyRefusesFailsButAQuotaOrAQueueIsWaitedFor() {
        event(job, "FailedCreate", "exceeded quota: team");
        assertThat(after(3600)).isInstanceOf(JobState.Waiting.class);
        event(job, "FailedCreate", "violates PodSecurity");
        assertThat(((JobState.Failed) state()).message()).contains("PodSecurity");
        job = job.with("spec", Json.object("suspend", true));
        assertThat(((JobState.Waiting) state()).reason()).isEqualTo("Suspended");
    }

    @Test
    void aSidecarThatLivesOnDoesNotHoldUpTheVerdict() {
        pod(Json.object(
                "phase", "Running",
                "containerStatuses", List.of(
                        Json.object("name", "proxy", "state", Json.object("running", Json.object())),
                        ended("main", 0, "Completed"))));
        assertThat(state()).isInstanceOf(JobState.Succeeded.class);
    }

    @Test
    void aRequestSurvivesTheKubeletAndAnImageWithNoLocale() {
        String text = "$(HOME) $$ ü 😀 \\$";
        String value = AgentPod.container("image", "agent", Map.of("text", text))
                .at("/env/0/value")
                .asText();
        assertThat(value).doesNotContain("$").isASCII();
        assertThat(Json.parse(value).path("text").asText()).isEqualTo(text);
    }

    private JobState state() {
        return JobState.of(job, view);
    }

    private JobState after(int seconds) {
        view.at(TableView.START.plusSeconds(seconds));
        return state();
    }

    private void failJob(String reason) {
        job = job.with(
                "status",
                Json.object(
                        "conditions", List.of(Json.object(
                                "type", "Failed",
                                "status", "True",
                                "reason", reason,
                                "lastTransitionTime", TableView.START))));
    }

    private KubeObject pod(JsonNode status) {
        KubeObject pod = stored(
                KubeObject.of(Kind.POD.ref("ns", "work-x"), "spec", job.at("/spec/template/spec"), "status", status)
                        .ownedBy(job),
                "pod");
        view.with(pod).answering(PodLog.tail(pod, "main"), "last words");
        return pod;
    }

    private void event(KubeObject about, String reason, String message) {
        view.with(KubeObject.of(
                Kind.EVENT.ref("ns", "event"),
                "involvedObject",
                Map.of("uid", about.uid()),
                "reason",
                reason,
                "message",
                message));
    }

    private static JsonNode ended(String name, int code, String reason) {
        return Json.object(
                "name", name, "state", Json.object("terminated", Json.object("exitCode", code, "reason", reason)));
    }

    private static KubeObject stored(KubeObject object, String uid) {
        return object.withMetadata("uid", uid).withMetadata("creationTimestamp", TableView.START);
    }
}
