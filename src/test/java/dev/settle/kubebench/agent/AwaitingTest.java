package dev.settle.kubebench.agent;

import static dev.settle.kubebench.Benchmarks.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.model.Task.AutoWatch;
import dev.settle.kubebench.model.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwaitingTest {
    private static final AutoWatch PLAIN = new AutoWatch(null, null, null);

    @ParameterizedTest(name = "{1} with {2} is {3}")
    @CsvSource(delimiter = '|', textBlock = """
            apps | Deployment | {} | Running
            apps | Deployment | {observedGeneration: 1, replicas: 0} | Running
            apps | Deployment | {observedGeneration: 1, availableReplicas: 1} | Running
            apps | Deployment | {observedGeneration: 1, availableReplicas: 2} | Succeeded
            apps | Deployment | {conditions: [{type: ReplicaFailure, status: "True"}]} | Failed
            apps | Deployment | {conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]} | Failed
            apps | StatefulSet | {observedGeneration: 0, availableReplicas: 2} | Running
            apps | StatefulSet | {observedGeneration: 1, availableReplicas: 2} | Succeeded
            apps | DaemonSet | {observedGeneration: 1, desiredNumberScheduled: 0} | Running
            apps | DaemonSet | {observedGeneration: 1, desiredNumberScheduled: 3, numberAvailable: 3} | Succeeded
            batch | Job | {failed: 1, active: 1} | Running
            batch | Job | {conditions: [{type: Failed, status: "True"}]} | Failed
            kubeflow.org | PyTorchJob | {conditions: [{type: Succeeded, status: "True"}, {type: Running, status: "False"}]} | Succeeded
            kubeflow.org | MPIJob | {launcherStatus: Failed} | Failed
            jobset.x-k8s.io | JobSet | {conditions: [{type: Completed, status: "True"}]} | Succeeded
            batch.volcano.sh | Job | {state: {phase: Terminated}} | Failed
            """)
    void builtInVerdicts(String group, String kind, String status, Verdict expected) {
        assertThat(Awaiting.BUILT_IN.of(object(group, kind, status), PLAIN).verdict())
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0} / {1} on {2} is {3}")
    @CsvSource(delimiter = '|', textBlock = """
            status.conditions.Ready=True | | {conditions: [{type: A, status: "False"}, {type: Ready, status: "True"}]} | Succeeded
            status.conditions.Ready=True | | {conditions: [{type: Ready, status: "True"}, {type: A, status: "False"}]} | Succeeded
            status.conditions.Ready=True | | {conditions: [{type: A, status: "True"}]} | Running
            status.conditions.Ready.reason=Done | | {conditions: [{type: Ready, status: "True", reason: Done}]} | Succeeded
            status.parts.1.done>2 | | {parts: [{done: 0}, {done: 3}]} | Succeeded
            status.a=1,status.b=1 | | {a: 1, b: 0} | Running
            status.a=1,status.b=1 | | {a: 1, b: 1} | Succeeded
            status.ok | status.a=1,status.b=1 | {a: 0, b: 1} | Failed
            status.ok | status.errors>0 | {ok: true, errors: 2} | Failed
            status.phase in (A,B) | status.errors>0 | {phase: B} | Succeeded
            """)
    void successNeedsEveryTermAndFailureAnyOne(String success, String failure, String status, Verdict expected) {
        KubeObject widget = object("example.test", "Widget", status);

        assertThat(Awaiting.CUSTOM
                        .of(widget, new AutoWatch(null, success, failure))
                        .verdict())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Failed", "Complete"})
    void aJobThatEndsWithoutMeetingTheConditionIsNotWaitedForAnyLonger(String end) {
        KubeObject job = object("batch", "Job", "conditions: [{type: " + end + ", status: 'True'}]");

        assertThat(Awaiting.CUSTOM
                        .of(job, new AutoWatch(null, "status.succeeded>5", null))
                        .verdict())
                .isEqualTo(Verdict.Failed);
    }

    @Test
    void conditionsGoToTheKindThatHasNoRule() {
        List<JsonNode> documents = Stream.of(
                        "v1, kind: Service", "batch/v1, kind: Job", "example.test/v1, kind: Widget")
                .map(type -> yaml("{apiVersion: " + type + "}"))
                .toList();
        AutoWatch custom = new AutoWatch(null, "status.ok", null);

        assertThat(Awaiting.plan(documents, custom)).containsExactly(Awaiting.NOT, Awaiting.BUILT_IN, Awaiting.CUSTOM);
        assertThat(Awaiting.plan(documents.subList(0, 2), custom)).containsExactly(Awaiting.NOT, Awaiting.CUSTOM);
        assertThat(Awaiting.plan(documents.subList(0, 1), custom)).containsExactly(Awaiting.CUSTOM);
    }

    @Test
    void aWorkloadOfAnUnknownKindIsNeverPassedOver() {
        List<JsonNode> documents = List.of(
                yaml("{apiVersion: batch/v1, kind: Job}"),
                yaml("{apiVersion: example.test/v1, kind: Trainer, spec: {pod: {spec: {containers: []}}}}"));

        assertThatThrownBy(() -> Awaiting.plan(documents, PLAIN)).hasMessageContaining("when a Trainer has succeeded");
    }

    private static KubeObject object(String group, String kind, String status) {
        Ref ref = new Kind(group, "v1", kind, "things", true).ref("team", "w");
        return KubeObject.of(ref, "spec", Map.of("replicas", 2), "status", yaml(status))
                .withMetadata("generation", 1);
    }
}
