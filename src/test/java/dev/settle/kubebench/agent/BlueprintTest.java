package dev.settle.kubebench.agent;

import static dev.settle.kubebench.Benchmarks.environmentOf;
import static dev.settle.kubebench.Benchmarks.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.cluster.Selector;
import dev.settle.kubebench.Benchmarks;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.PodTemplates;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.plan.Stages;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueprintTest {
    private static final Kind ANY = new Kind("", "v1", "Thing", "things", true);
    private static final String POD = "{metadata: {labels: {app: a}}, spec: {containers: [{name: c}]}}";

    @Test
    void everyReplicaOfATrainingJobGetsTheVariablesAndTheLabel() {
        KubeObject made = first("resource: {}", """
                apiVersion: kubeflow.org/v1
                kind: PyTorchJob
                metadata: {name: train, namespace: elsewhere}
                spec: {fieldOfTomorrow: 1, pytorchReplicaSpecs: {Master: {template: %s}, Worker: {template: %s}}}
                """.formatted(POD, POD));

        assertThat(made.namespace()).isEqualTo("team");
        assertThat(made.at("/spec/fieldOfTomorrow").asInt()).isEqualTo(1);
        assertThat(made.owner()).map(KubeObject.Owner::uid).contains("owner-uid");
        assertThat(PodTemplates.in(made.json())).hasSize(2).allSatisfy(template -> {
            assertThat(environmentOf(template.at("/spec/containers/0")))
                    .containsKeys("KUBEBENCH_EXP_ID", "KUBEBENCH_EXP_RESULT_PATH");
            assertThat(Json.strings(template.at("/metadata/labels"))).containsKeys("app", Kubebench.EXPERIMENT);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {} | 0
            {options: {mountManagedVolumes: true}} | 2
            {volumeMounts: [{name: data, mountPath: /a}, {name: data, mountPath: /b}]} | 1
            {volumeMounts: [{name: kubebench-experiment-volume, mountPath: /a}], options: {mountManagedVolumes: true}} | 2
            """)
    void eachMountHasItsVolumeOnce(String resource, int volumes) {
        JsonNode pod = first("resource: " + resource, Benchmarks.workload("w")).at("/spec/template/spec");

        assertThat(pod.path("volumes").findValuesAsText("name"))
                .hasSize(volumes)
                .hasSameElementsAs(pod.at("/containers/0/volumeMounts").findValuesAsText("name"));
    }

    @Test
    void anExplicitMountOfAManagedVolumeShowsOnlyThisExperiment() {
        KubeObject made = first(
                "resource: {volumeMounts: [{name: kubebench-experiment-volume, mountPath: /a, subPath: output}]}",
                Benchmarks.workload("w"));

        assertThat(made.text("/spec/template/spec/containers/0/volumeMounts/0/subPath"))
                .matches("bench-.*/output");
    }

    @Test
    void anAwaitedWorkloadCannotBeCollectedBeforeItIsRead() {
        String manifest = Benchmarks.workload("w").replace("backoffLimit", "ttlSecondsAfterFinished");

        assertThat(first("resource: {options: {autoWatch: {}}}", manifest)
                        .at("/spec")
                        .has("ttlSecondsAfterFinished"))
                .isFalse();
        assertThat(first("resource: {}", manifest).at("/spec").has("ttlSecondsAfterFinished"))
                .isTrue();
    }

    @Test
    void aClusterScopedObjectGetsNoOwner() {
        Blueprint blueprint = blueprint("resource: {}", "{apiVersion: v1, kind: Namespace, metadata: {name: n1}}");
        KubeObject made = blueprint.object(0, 1, Kind.NAMESPACE, "n1", new References());

        assertThat(made.at("/metadata").has("ownerReferences")).isFalse();
        assertThat(made.labels()).containsKey(Kubebench.EXPERIMENT);
    }

    @Test
    void aCopyRefersToItsOwnObjects() {
        Blueprint blueprint = blueprint("resource: {options: {numCopies: 2}}", """
                {apiVersion: v1, kind: Service, metadata: {name: x}, spec: {selector: {app: a}}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: p, labels: {app: a}}
                spec:
                  subdomain: x
                  containers: [{name: x, envFrom: [{configMapRef: {name: x}}, {secretRef: {name: x}}]}]
                """);
        References references = new References();
        references.rename("Service", "x", "x-2");
        references.rename("ConfigMap", "x", "x-2");

        KubeObject service = blueprint.object(0, 2, ANY, "x-2", references);
        KubeObject pod = blueprint.object(1, 2, ANY, "p-2", references);

        assertThat(Selector.of(Json.strings(service.at("/spec/selector"))).matches(pod))
                .isTrue();
        assertThat(Selector.of(Json.strings(service.at("/spec/selector")))
                        .matches(blueprint.object(1, 1, ANY, "p-1", references)))
                .isFalse();
        assertThat(pod.text("/spec/subdomain")).isEqualTo("x-2");
        assertThat(pod.text("/spec/containers/0/name")).isEqualTo("x");
        assertThat(pod.at("/spec/containers/0/envFrom").findValuesAsText("name"))
                .containsExactly("x-2", "x");
    }

    @ParameterizedTest
    @CsvSource({
        "kueue,kubeflow.org/v1,TFJob,/metadata/labels/kueue.x-k8s.io~1queue-name",
        "volcano,kubeflow.org/v1,TFJob,/spec/runPolicy/schedulingPolicy/queue",
        "volcano,batch.volcano.sh/v1alpha1,Job,/spec/queue",
        "volcano,batch/v1,Job,/spec/template/metadata/annotations/scheduling.volcano.sh~1queue-name"
    })
    void aWorkloadNamesItsQueueAsItsKindDoes(String scheduler, String apiVersion, String kind, String pointer) {
        ObjectNode workload = (ObjectNode)
                yaml("{apiVersion: " + apiVersion + ", kind: " + kind + ", spec: {template: " + POD + "}}");

        PodTemplates.enqueue(workload, Json.bind(yaml("{name: q, scheduler: " + scheduler + "}"), Queue.class));

        assertThat(workload.at(pointer).asText()).isEqualTo("q");
    }

    private static KubeObject first(String task, String manifest) {
        return blueprint(task, manifest).object(0, 1, ANY, "w", new References());
    }

    /** From the request that the planner really writes. */
    private static Blueprint blueprint(String task, String manifest) {
        ObjectNode node = ((ObjectNode) yaml(task)).put("name", "load");
        node.withObjectProperty("resource").put("manifest", manifest);
        String spec = Json.text(Json.object("volumes", List.of(Map.of("name", "data")), "tasks", List.of(node)));
        JsonNode container =
                Stages.of(Benchmarks.experiment(spec, Engine.JOBS)).get(0).container();
        CreateRequest request =
                Json.bind(Json.parse(environmentOf(container).get("SETTLE_REQUEST")), CreateRequest.class);
        return new Blueprint(
                request,
                request.scope(),
                "owner-uid",
                Manifests.parse(manifest, "test").stream().map(Document::json).toList());
    }
}
