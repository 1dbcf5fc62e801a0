package dev.settle.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.JobState;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.plan.Stage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reading a Workflow's status. */
final class WorkflowStatus {
    private static final List<String> INLINE =
            List.of("progress", "outputs", "persistentVolumeClaims", "nodes", "compressedNodes");
    /** Copies of the spec, which can be as large as it. */
    private static final List<String> LEFT_OUT = List.of("storedTemplates", "storedWorkflowTemplateSpec");

    private static final String REST = "workflow";
    private static final int MIRROR_BYTES = 256 * 1024;

    private WorkflowStatus() {}

    /** Kubebench's fields go where it had them, and all others under one field. What does not fit is left out. */
    static void mirror(KubeObject workflow, Ledger ledger) {
        if (!(workflow.at("/status") instanceof ObjectNode status)) {
            return;
        }
        ObjectNode rest = Json.object();
        rest.setAll(status);
        rest.remove(LEFT_OUT).remove(INLINE);
        ledger.clear(INLINE);
        ledger.clear(List.of(REST));
        int room = MIRROR_BYTES;
        for (String field : Stream.concat(Stream.of(REST), INLINE.stream()).toList()) {
            JsonNode value = field.equals(REST) ? rest : status.path(field);
            int size = value.isMissingNode() ? 0 : Json.size(value);
            if (!value.isMissingNode() && !value.isNull() && size <= room) {
                ledger.set(field, Json.withoutNulls(Json.object(field, value)).get(field));
                room -= size;
            }
        }
        // A final phase is the job's verdict, which waits until the results are read.
        String phase = status.path("phase").asText("");
        ledger.set("phase", phase.isEmpty() || KubebenchStatus.isFinal(phase) ? null : phase);
    }

    /** How Argo says that a stage ended, for when its pod cannot: it was collected, or never made. */
    static Optional<JobState> endOf(Stage stage, KubeObject workflow) {
        for (JsonNode node : workflow.at("/status/nodes")) {
            String phase = node.path("phase").asText();
            if (node.path("type").asText().equals("Pod")
                    && node.path("templateName").asText().equals(stage.name())
                    && KubebenchStatus.isFinal(phase)) {
                // Until the Workflow is over, a pod that is missing may only be late, and it has the results.
                return phase.equals(KubebenchStatus.SUCCEEDED)
                        ? Optional.<JobState>of(new JobState.Succeeded()).filter(any -> isOver(workflow))
                        : Optional.of(JobState.Failed.of(
                                "Argo" + phase, node.path("message").asText(phase)));
            }
        }
        // Its nodes may be compressed, or in a database.
        boolean implied = workflow.text("/status/phase").equals(KubebenchStatus.SUCCEEDED)
                && !stage.role().closes();
        return implied ? Optional.of(new JobState.Succeeded()) : Optional.empty();
    }

    static boolean isOver(KubeObject workflow) {
        return KubebenchStatus.isFinal(workflow.text("/status/phase"));
    }
}
