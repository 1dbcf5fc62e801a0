package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Manifests;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Request;
import dev.settle.executor.model.Text;
import dev.settle.template.Template;
import dev.settle.template.TemplateException;
import dev.settle.template.Values;
import java.util.List;

/** Renders job templates, with the fields that Testkube gave them. */
record JobTemplates(Recipe recipe, Identity run, String agentImage) {
    /** Fields about parts of Testkube that settle does not have. Stock templates test them, and find them unset. */
    private static final List<String> UNSET = List.of(
            "Registry",
            "ServiceAccountName",
            "LogSidecarImage",
            "ScraperImage",
            "NatsUri",
            "AgentAPITLSSecret",
            "RunnerCustomCASecret",
            "APIURI",
            "ClusterID");

    private static final int DELAY_SECONDS = 180;

    /** @param field the one that holds the template, for messages */
    ObjectNode render(String field, String text) {
        try {
            Template template = Template.parse(text);
            ObjectNode data = data();
            template.check(data);
            List<Document> documents = Manifests.parse(template.render(data), "output");
            if (documents.size() != 1 || !(documents.get(0).json() instanceof ObjectNode job)) {
                throw bad(field, "must give exactly one Job");
            }
            JobRules.checkTemplate(field, job, run);
            return job;
        } catch (TemplateException | BadInputException e) {
            throw bad(field, Text.first(e.getMessage()));
        }
    }

    static CannotRun bad(String field, String problem) {
        return new CannotRun("BadTemplate", field + ": " + problem);
    }

    /** The argument of {@code /bin/runner}. A dollar sign written as a JSON escape cannot be expanded by the kubelet. */
    String executionJson() {
        return Json.text(recipe.execution(run).json()).replace("$", "\\u0024");
    }

    private ObjectNode data() {
        ObjectNode variables = Json.object();
        recipe.variables()
                .forEach((name, variable) -> variables.set(
                        name,
                        Json.object(
                                "Name", name,
                                "Type_", variable.secret() ? "secret" : "basic",
                                "Value", variable.secret() ? "" : Text.first(variable.value()))));
        ObjectNode data = Json.object(
                "Name", run.id(),
                "Namespace", run.namespace(),
                "Image", recipe.image(),
                "InitImage", agentImage,
                "Jsn", executionJson().replace("'", "''"),
                "Command", words(recipe.command()),
                "Args", words(recipe.args()),
                "WorkingDir", recipe.workingDir(),
                "TestName", recipe.testName(),
                "ExecutionNumber", run.number(),
                "ImagePullSecrets", recipe.pullSecrets(),
                "ActiveDeadlineSeconds", recipe.request().activeDeadlineSeconds(),
                "DelaySeconds", DELAY_SECONDS,
                "CertificateSecret", recipe.certificateSecret(),
                "HTTPProxy", Text.first(recipe.request().httpProxy()),
                "HTTPSProxy", Text.first(recipe.request().httpsProxy()),
                "ArtifactRequest", Json.REMOVE,
                "EnvConfigMaps", attachments(recipe.request().envConfigMaps()),
                "EnvSecrets", attachments(recipe.request().envSecrets()),
                "Variables", Values.map(variables),
                "Labels", Values.map(Json.tree(Labels.of(recipe, run))),
                "Features", Json.object("LogsV2", false),
                "Debug", false);
        UNSET.forEach(field -> data.put(field, ""));
        return data;
    }

    /** Templates for container executors expect them quoted. */
    private List<String> words(List<String> words) {
        return recipe.executor().usesRunner()
                ? words
                : words.stream().map(Json::text).toList();
    }

    private static JsonNode attachments(List<Request.Attachment> attachments) {
        return Json.array(attachments.stream()
                .map(attachment -> Json.object(
                        "Reference", Json.object("Name", attachment.objectName()),
                        "Mount", attachment.mount(),
                        "MountPath", Text.first(attachment.mountPath()),
                        "MapToVariables", attachment.mapToVariables()))
                .toList());
    }
}
