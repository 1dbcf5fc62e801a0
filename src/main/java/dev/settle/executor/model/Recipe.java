package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.host.Downloads;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one run does: the Executor's defaults, the Test over those, and the run's own request over both.
 *
 * @param labels the Test's
 * @param variables by name, in order
 */
public record Recipe(
        String testName,
        String testType,
        Map<String, String> labels,
        Content content,
        String executorName,
        ExecutorSpec executor,
        Request request,
        Map<String, Variable> variables) {

    public static final String DATA = "/data";
    public static final String REPOSITORY = DATA + "/repo";

    /**
     * @param own the run's {@code executionRequest}
     * @throws CannotRun if the Test or the Executor is not sound, or they do not fit together
     */
    public static Recipe of(String testName, String namespace, Definitions definitions, JsonNode own) {
        String test = "test/" + testName;
        TestSpec spec = bind(test, definitions.test(), TestSpec.class);
        ExecutorSpec executor =
                bind("executor/" + definitions.executorName(), definitions.executor(), ExecutorSpec.class);
        Content content = Objects.requireNonNullElse(spec.content(), Content.NONE);
        CannotRun.unlessSound("executor/" + definitions.executorName(), Checks.of(executor));
        CannotRun.unlessSound(test, Checks.of(spec, namespace));
        CannotRun.unlessSound(test, Checks.of(content));
        Request request =
                bind(test, Overlay.ofRequests(definitions.test().path("executionRequest"), own), Request.class);
        Recipe recipe = new Recipe(
                testName,
                Text.first(spec.type()),
                definitions.labels(),
                content,
                definitions.executorName(),
                executor,
                request,
                new TreeMap<>(request.variables()));
        CannotRun.unlessSound(test, Limits.of(recipe.execution(Identity.sample(namespace))));
        return recipe;
    }

    private static <T> T bind(String what, JsonNode json, Class<T> type) {
        try {
            return Json.bind(json, type);
        } catch (IllegalArgumentException e) {
            // Jackson's message would quote the value, which may be a secret.
            throw new CannotRun(
                    "Invalid", what + " holds a value that its schema does not allow; settle validate says which");
        }
    }

    /** A runner passes on only the variables that its JSON names, so it is told the keys of what is mapped. */
    public Recipe namingMappedKeys(Catalog catalog) {
        if (!executor.usesRunner()) {
            return this;
        }
        Map<String, Variable> all = new TreeMap<>();
        map(request.envConfigMaps(), Kind.CONFIG_MAP, "configMapKeyRef", catalog, all);
        map(request.envSecrets(), Kind.SECRET, "secretKeyRef", catalog, all);
        all.keySet().removeAll(request.envs().keySet());
        all.putAll(variables);
        return new Recipe(testName, testType, labels, content, executorName, executor, request, all);
    }

    private static void map(
            List<Request.Attachment> attachments,
            Kind kind,
            String source,
            Catalog catalog,
            Map<String, Variable> all) {
        attachments.stream()
                .filter(Request.Attachment::mapToVariables)
                .flatMap(attachment -> catalog.find(kind, attachment.objectName()).stream())
                .forEach(object -> Stream.of("/data", "/stringData")
                        .flatMap(entries -> object.at(entries).properties().stream())
                        .map(Map.Entry::getKey)
                        .forEach(key -> all.put(
                                key,
                                new Variable(
                                        key,
                                        null,
                                        null,
                                        Json.object(source, Json.object("name", object.name(), "key", key))))));
    }

    /** Empty if it is left to a job template. */
    public String image() {
        return Text.first(request.image(), executor.image());
    }

    public List<String> command() {
        return request.command().isEmpty() ? executor.command() : request.command();
    }

    public List<String> args() {
        boolean appends = request.argsMode() == null || request.argsMode() == Request.ArgsMode.APPEND;
        return appends
                ? Stream.concat(executor.args().stream(), request.args().stream())
                        .toList()
                : request.args();
    }

    public List<String> pullSecrets() {
        List<Named> secrets =
                request.imagePullSecrets().isEmpty() ? executor.imagePullSecrets() : request.imagePullSecrets();
        return secrets.stream().map(secret -> Text.first(secret.name())).toList();
    }

    /** Empty for the image's own. A runner takes even an absolute path as one in the repository. */
    public String workingDir() {
        String named = content.git().map(Content.Repository::workingDir).orElse("");
        if (named.isEmpty()) {
            return content.inGit() && executor.useDataDirAsWorkingDir() ? REPOSITORY : "";
        }
        return named.startsWith("/") && !executor.usesRunner()
                ? named
                : REPOSITORY + "/" + named.replaceFirst("^/+", "");
    }

    public String certificateSecret() {
        return content.git().map(Content.Repository::certificateSecret).orElse("");
    }

    /** The Test's labels and the run's: what a webhook's selector is matched against. */
    public Map<String, String> executionLabels() {
        Map<String, String> all = new TreeMap<>(labels);
        all.putAll(request.executionLabels());
        return all;
    }

    /** Holds no secret value, and no content that is large: that reaches the pod in a volume. */
    public Execution execution(Identity run) {
        ObjectNode described = Json.object();
        variables.forEach((name, variable) -> described.set(name, describe(name, variable, run)));
        return Execution.of(run, testName)
                .with(Json.object(
                        "name", request.name(),
                        "testType", testType,
                        "testSuiteName", request.testSuiteName(),
                        "labels", executionLabels(),
                        "command", command(),
                        "args", args(),
                        "args_mode", request.argsMode(),
                        "envs", request.envs(),
                        "variables", described,
                        "variablesFile", request.variablesFile(),
                        "content", describeContent(),
                        "preRunScript", request.preRunScript(),
                        "postRunScript", request.postRunScript(),
                        "sourceScripts", request.sourceScripts() ? true : null,
                        "runningContext", context()));
    }

    public Request.Context context() {
        return Objects.requireNonNullElse(request.runningContext(), new Request.Context("testexecution", null));
    }

    private static ObjectNode describe(String name, Variable variable, Identity run) {
        ObjectNode described = Json.object("name", name, "type", variable.secret() ? "secret" : "basic");
        if (variable.configMapKey().isObject()) {
            described.set("configMapRef", reference(variable.configMapKey()));
        } else if (variable.secretKey().isObject()) {
            described.set("secretRef", reference(variable.secretKey()));
        } else if (variable.secret()) {
            described.set("secretRef", Json.object("name", run.secretName(), "key", name));
        } else if (Text.isSet(variable.value())) {
            described.put("value", variable.value());
        }
        return described;
    }

    private static ObjectNode reference(JsonNode key) {
        return Json.object(
                "name", key.path("name").asText(), "key", key.path("key").asText());
    }

    /** A URL's password and query are left out, because either may be a secret. */
    private ObjectNode describeContent() {
        ObjectNode described = Json.object("type", content.type());
        if (content.type() == Content.Type.STRING && !Execution.isLarge(Json.tree(Text.first(content.data())))) {
            described.put("data", content.data());
        } else if (content.type() == Content.Type.FILE_URI) {
            described.put("uri", Downloads.printable(Text.first(content.uri())));
        }
        content.git().ifPresent(repository -> {
            ObjectNode tree = (ObjectNode) Json.tree(repository);
            tree.put("uri", Downloads.printable(Text.first(repository.uri())));
            if (executor.useDataDirAsWorkingDir() && !Text.isSet(repository.workingDir())) {
                tree.put("workingDir", executor.usesRunner() ? "/" : REPOSITORY);
            }
            described.set("repository", tree);
        });
        return Execution.withoutEmpty(described);
    }
}
