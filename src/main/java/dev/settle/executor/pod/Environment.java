package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.executor.content.ContentAgent;
import dev.settle.executor.model.Content;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Request;
import dev.settle.executor.model.RunStatus.SecretUse;
import dev.settle.executor.model.Text;
import dev.settle.executor.model.Variable;
import dev.settle.job.Jobs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables of a test's containers, under the names that Testkube's runners read. */
final class Environment {
    private static final List<String> FOR_FETCHING =
            List.of("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", ContentAgent.USERNAME, ContentAgent.TOKEN);

    private final Recipe recipe;
    private final Identity run;
    private final Map<String, ObjectNode> variables = new LinkedHashMap<>();
    private final Map<String, String> inlineSecrets = new TreeMap<>();
    private int secretCount;

    Environment(Recipe recipe, Identity run) {
        this.recipe = recipe;
        this.run = run;
        Request request = recipe.request();
        describeRun();
        setIfGiven("HTTP_PROXY", request.httpProxy());
        setIfGiven("HTTPS_PROXY", request.httpsProxy());
        recipe.content().git().ifPresent(repository -> {
            credential(ContentAgent.USERNAME, repository.usernameSecret());
            credential(ContentAgent.TOKEN, repository.tokenSecret());
        });
        new TreeMap<>(request.envs()).forEach(this::set);
        new TreeMap<>(request.secretEnvs()).forEach((name, secret) -> secret(name, secretKey(secret, name)));
        recipe.variables().forEach(this::variable);
    }

    private void describeRun() {
        String defaultDir = recipe.content().inGit() ? Recipe.REPOSITORY : Recipe.DATA;
        set("CI", "1");
        set("DEBUG", "false");
        set("RUNNER_DATADIR", Recipe.DATA);
        set("RUNNER_SCRAPPERENABLED", "false");
        set("RUNNER_SSL", "false");
        set("RUNNER_EXECUTIONID", run.id());
        set("RUNNER_TESTNAME", recipe.testName());
        set("RUNNER_EXECUTIONNUMBER", String.valueOf(run.number()));
        set("RUNNER_WORKINGDIR", Text.first(recipe.workingDir(), defaultDir));
        set("RUNNER_CONTEXTTYPE", Text.first(recipe.context().type()));
        set("RUNNER_CONTEXTDATA", Text.first(recipe.context().context()));
    }

    private void variable(String name, Variable variable) {
        JsonNode source = variable.referenced() ? variable.valueFrom() : null;
        if (source == null && variable.secret()) {
            inlineSecrets.put(name, Text.first(variable.value()));
            source = secretKey(run.secretName(), name);
        }
        if (source == null) {
            set(name, Text.first(variable.value()));
        } else if (variable.secret()) {
            secret(name, source);
            from("RUNNER_SECRET_VAR_" + name, source);
        } else {
            from(name, source);
            // A runner looks here for every value that its JSON lacks.
            from("RUNNER_CONFIGMAP_VAR_" + name, source);
        }
    }

    private void secret(String name, JsonNode source) {
        secretCount++;
        from(name, source);
        from("RUNNER_SECRET_ENV" + secretCount, source);
    }

    private void credential(String name, Content.@Nullable SecretKey key) {
        if (key != null) {
            from(name, secretKey(key.name(), key.key()));
        }
    }

    private void setIfGiven(String name, @Nullable String value) {
        if (Text.isSet(value)) {
            set(name, Text.first(value));
        }
    }

    private void set(String name, String value) {
        variables.put(name, Json.object("name", name, "value", Jobs.literal(value)));
    }

    private void from(String name, JsonNode source) {
        variables.put(name, Json.object("name", name, "valueFrom", source));
    }

    private static ObjectNode secretKey(String secret, String key) {
        return Json.object("secretKeyRef", Json.object("name", secret, "key", key));
    }

    /** The values that go into the run's own Secret. */
    Map<String, String> inlineSecrets() {
        return inlineSecrets;
    }

    /** Gives a container every variable. They win over those that a job template gave it. */
    void addTo(ObjectNode container) {
        container.set(
                "env",
                Merge.of(container, Json.object("env", List.copyOf(variables.values())))
                        .path("env"));
        List<ObjectNode> mapped =
                new ArrayList<>(mapped("configMapRef", recipe.request().envConfigMaps()));
        mapped.addAll(mapped("secretRef", recipe.request().envSecrets()));
        mapped.forEach(source -> container.withArrayProperty("envFrom").add(source));
    }

    /** The few that the agent needs to fetch content. */
    List<ObjectNode> forFetching() {
        return FOR_FETCHING.stream()
                .flatMap(name -> Stream.ofNullable(variables.get(name)))
                .toList();
    }

    private static List<ObjectNode> mapped(String field, List<Request.Attachment> attachments) {
        return attachments.stream()
                .filter(Request.Attachment::mapToVariables)
                .map(attachment -> Json.object(field, Json.object("name", attachment.objectName())))
                .toList();
    }

    /** The Secrets that a finished container reads, through its variables or as the Test's own mounts. */
    List<SecretUse> secretsOf(JsonNode container) {
        Stream<SecretUse> read = Stream.concat(
                        container.path("env").findValues("secretKeyRef").stream(),
                        container.path("envFrom").findValues("secretRef").stream())
                .map(ref -> new SecretUse(
                        ref.path("name").asText(),
                        ref.path("key").textValue(),
                        ref.path("optional").asBoolean()));
        Stream<SecretUse> mounted = recipe.request().envSecrets().stream()
                .filter(Request.Attachment::mount)
                .map(attachment -> new SecretUse(attachment.objectName(), null, false));
        return Stream.concat(read, mounted).distinct().toList();
    }
}
