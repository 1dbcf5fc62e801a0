package dev.settle.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Does with one template of a Workflow what Argo would: fills in its variables, and makes it a pod. */
public final class WorkflowPods {
    private WorkflowPods() {}

    public static JsonNode template(JsonNode workflow, String name) {
        return Json.items(workflow.at("/spec/templates")).stream()
                .filter(template -> template.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no template " + name));
    }

    public static KubeObject pod(KubeObject workflow, String name) {
        Map<String, String> values = new HashMap<>(Map.of(Tags.NAME, workflow.name(), Tags.UID, workflow.uid()));
        for (JsonNode parameter : workflow.at("/spec/arguments/parameters")) {
            values.put(
                    Tags.INPUT + parameter.path("name").asText(),
                    parameter.path("value").asText());
            values.put(
                    Tags.ARGUMENT + parameter.path("name").asText(),
                    parameter.path("value").asText());
        }
        JsonNode template = Tags.fill(template(workflow.json(), name), values);
        JsonNode spec = Json.object(
                "restartPolicy", "Never",
                "serviceAccountName", workflow.at("/spec").get("serviceAccountName"),
                "volumes", workflow.at("/spec/volumes"),
                "containers", List.of(template.path("container")));
        KubeObject pod = KubeObject.of(Kind.POD.ref(workflow.namespace(), workflow.name() + "-" + name), "spec", spec)
                .withLabels(Json.strings(template.at("/metadata/labels")))
                .withAnnotations(Json.strings(template.at("/metadata/annotations")));
        return workflow.uid().isEmpty() ? pod : pod.ownedBy(workflow);
    }
}
