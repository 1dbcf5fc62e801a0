package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Schema;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Limits;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a Job must be to give one verdict, whatever a template made of it. */
final class JobRules {
    /** Linux starts no program with a longer argument or variable. */
    private static final int LONGEST_ARGUMENT = 128 * 1024 - 256;

    /** What the API server takes in a ConfigMap or a Secret. */
    private static final int MOST_DATA = 1 << 20;

    private static final String ONCE = "a test runs once, in one pod";

    private JobRules() {}

    /** Checks what one template gave. */
    static void checkTemplate(String field, JsonNode job, Identity run) {
        only(field, job, "/apiVersion", "batch/v1", "a template gives a Job");
        only(field, job, "/kind", "Job", "a template gives a Job");
        List<Problem> problems = Schema.check(withoutDirectives(job), Job.class, "");
        if (!problems.isEmpty()) {
            throw JobTemplates.bad(field, problems.get(0).toString());
        }
        only(field, job, "/metadata/name", run.id(), "name the Job {{ .Name }}");
        only(field, job, "/metadata/namespace", run.namespace(), "a test runs only in its own namespace");
        only(field, job, "/spec/backoffLimit", "0", ONCE);
        only(field, job, "/spec/parallelism", "1", ONCE);
        only(field, job, "/spec/completions", "1", ONCE);
        only(field, job, "/spec/template/spec/restartPolicy", "Never", ONCE);
        List<String> names = Json.items(job.at("/spec/template/spec/containers")).stream()
                .map(container -> container.path("name").asText())
                .toList();
        if (field.equals(TestJob.WHOLE_TEMPLATE) && !names.contains(run.id())) {
            throw JobTemplates.bad(field, "it has no container named {{ .Name }}, so nothing would give the verdict");
        }
    }

    private static JsonNode withoutDirectives(JsonNode job) {
        JsonNode copy = job.deepCopy();
        while (copy.findParent(Merge.DIRECTIVE) instanceof ObjectNode parent) {
            parent.remove(Merge.DIRECTIVE);
        }
        return copy;
    }

    private static void only(String field, JsonNode job, String pointer, String allowed, String why) {
        String found = job.at(pointer).asText("");
        if (!found.isEmpty() && !found.equals(allowed)) {
            throw JobTemplates.bad(field, pointer.substring(1).replace('/', '.') + " cannot be " + found + ": " + why);
        }
    }

    /** Checks that the finished Job can be stored, and its containers started. */
    static void checkWhole(JsonNode job) {
        for (JsonNode container : containers(job.at("/spec/template/spec"))) {
            if (container.path("image").asText().isEmpty()) {
                throw JobTemplates.bad(
                        "job template",
                        "container \"" + container.path("name").asText()
                                + "\" has no image; the test's own is named {{ .Name }}");
            }
            List<JsonNode> texts = new ArrayList<>(container.path("env").findValues("value"));
            texts.addAll(Json.items(container.path("command")));
            texts.addAll(Json.items(container.path("args")));
            if (texts.stream()
                    .anyMatch(text -> text.asText().getBytes(StandardCharsets.UTF_8).length > LONGEST_ARGUMENT)) {
                throw new CannotRun(
                        "TooLarge",
                        "an argument or a variable is longer than the 128 KiB that Linux allows (a job executor gets "
                                + "its variables, variablesFile and scripts in one argument); move the text to content");
            }
        }
        CannotRun.unlessSound("the Job", Limits.ofSpec(job));
    }

    /** A Test, its TestSource and the run each have a limit of their own, and all three can add to one ConfigMap. */
    static void checkData(String what, Map<String, String> data) {
        long bytes = data.values().stream()
                .mapToLong(text -> text.getBytes(StandardCharsets.UTF_8).length)
                .sum();
        if (bytes > MOST_DATA) {
            throw new CannotRun(
                    "TooLarge", what + " take more than 1 MiB together; keep large content at a URL or in git");
        }
    }

    static List<JsonNode> containers(JsonNode podSpec) {
        List<JsonNode> all = new ArrayList<>(Json.items(podSpec.path("initContainers")));
        all.addAll(Json.items(podSpec.path("containers")));
        return all;
    }
}
