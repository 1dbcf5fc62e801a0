package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Definitions;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import java.util.List;
import java.util.Map;

/** Finds a bad job template when it is applied, by rendering it for a stand-in of the other object. */
public final class TemplateChecks {
    private static final String SAMPLE = "sample";

    private TemplateChecks() {}

    /** For an Executor that is otherwise sound. */
    public static List<Problem> ofExecutor(KubeObject executor) {
        return ofWhole(executor, executor.text("/spec/job_template"));
    }

    /** @param template the Executor's own, or the one that it refers to */
    public static List<Problem> ofWhole(KubeObject executor, String template) {
        if (template.isEmpty()) {
            return List.of();
        }
        ObjectNode request = Json.object("image", SAMPLE, "command", List.of(SAMPLE), "args", List.of(SAMPLE));
        return render("spec.", TestJob.WHOLE_TEMPLATE, template, executor.namespace(), executor.at("/spec"), request);
    }

    /** For a Test or a TestExecution that is otherwise sound. */
    public static List<Problem> ofRequest(KubeObject holder) {
        JsonNode request = holder.at("/spec/executionRequest");
        String template = request.path(TestJob.PATCH_TEMPLATE).asText("");
        if (template.isEmpty()) {
            return List.of();
        }
        ObjectNode executor = Json.object(
                "types", List.of(SAMPLE), "executor_type", "container", "image", SAMPLE, "command", List.of(SAMPLE));
        return render(
                "spec.executionRequest.", TestJob.PATCH_TEMPLATE, template, holder.namespace(), executor, request);
    }

    private static List<Problem> render(
            String parent, String field, String template, String namespace, JsonNode executor, JsonNode request) {
        Definitions definitions = new Definitions(Json.object("type", SAMPLE), Map.of(), SAMPLE, (ObjectNode) executor);
        try {
            Recipe recipe = Recipe.of(SAMPLE, namespace, definitions, request);
            new JobTemplates(recipe, Identity.sample(namespace), TestJob.NO_AGENT).render(field, template);
            return List.of();
        } catch (CannotRun e) {
            return List.of(new Problem(parent + field, e.getMessage().replaceFirst("^" + field + ": ", "")));
        }
    }
}
