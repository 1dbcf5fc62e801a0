package dev.settle.executor.model;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** What is wrong with a spec that fits its schema. Whatever settle would not honour is refused by name. */
public final class Checks {
    private static final long LONGEST_DEADLINE = 365L * 24 * 3600;
    private static final Pattern VARIABLE = Pattern.compile("[-._a-zA-Z][-._a-zA-Z0-9]{0,200}");
    private static final Pattern COMMIT = Pattern.compile("[0-9a-fA-F]{4,40}");
    private static final String NO_STORAGE = "artifact storage is not supported; mount a volume with jobTemplate, "
            + "or upload the files in postRunScript";
    private static final String NO_SCHEDULE =
            "schedules are not supported; use a CronJob that runs settle executor run";
    private static final String NO_WORKERS = "distributed tests are not supported";
    private static final String NO_UPLOADS = "uploads are not supported; use content, variablesFile or envConfigMaps";
    private static final String NO_VERSIONS = "Testkube's versions of Secrets are not supported; use valueFrom";

    private final List<Problem> problems = new ArrayList<>();

    private Checks() {}

    public static List<Problem> of(ExecutorSpec spec) {
        Checks checks = new Checks();
        String type = spec.typeName();
        if (type.equals("rest")) {
            checks.refuse(true, "spec.executor_type", "rest executors are not supported; use container or job");
        } else {
            checks.refuse(
                    !List.of("job", "container").contains(type),
                    "spec.executor_type",
                    "\"" + type + "\" is neither container nor job");
            checks.refuse(
                    Text.isSet(spec.uri()), "spec.uri", "only rest executors have a uri, and they are not supported");
        }
        checks.refuse(
                spec.types().isEmpty(), "spec.types", "list at least one test type, or nothing can use this Executor");
        checks.refuse(spec.slaves() != null, "spec.slaves", NO_WORKERS);
        return checks.problems;
    }

    public static List<Problem> of(TestSpec spec, String namespace) {
        Checks checks = new Checks();
        checks.refuse(!Text.isSet(spec.type()), "spec.type", "required: it picks the Executor");
        checks.refuse(Text.isSet(spec.schedule()), "spec.schedule", NO_SCHEDULE);
        checks.refuse(!spec.uploads().isEmpty(), "spec.uploads", NO_UPLOADS);
        // A TestSource may fill in what is missing; the whole is checked once it has.
        if (spec.content() != null && !Text.isSet(spec.source())) {
            checks.content(spec.content());
        }
        checks.request(spec.executionRequest(), namespace);
        return checks.problems;
    }

    public static List<Problem> of(Content content) {
        Checks checks = new Checks();
        checks.content(content);
        return checks.problems;
    }

    public static List<Problem> of(RunSpec spec, String namespace) {
        Checks checks = new Checks();
        checks.refuse(!Names.isDnsSubdomain(spec.test().name()), "spec.test.name", "is not the name of a Test");
        checks.sameNamespace("spec.test.namespace", spec.test().namespace(), namespace);
        checks.request(spec.executionRequest(), namespace);
        return checks.problems;
    }

    /** The problems of the first check that finds any. The size comes first, and a template needs all else sound. */
    public static List<Problem> inTurn(
            KubeObject object, Supplier<List<Problem>> fields, Supplier<List<Problem>> templates) {
        List<Problem> found = Limits.of(object);
        found = found.isEmpty() ? fields.get() : found;
        return found.isEmpty() ? templates.get() : found;
    }

    private void content(Content content) {
        String path = "spec.content";
        Content.Repository repository = content.repository();
        if (content.type() == null) {
            boolean given = Text.isSet(content.data()) || Text.isSet(content.uri()) || repository != null;
            refuse(given, path + ".type", "required: string for data, file-uri for uri, or git for repository");
        } else if (content.type() == Content.Type.FILE_URI) {
            url(path + ".uri", content.uri());
        } else if (content.inGit() && repository == null) {
            refuse(true, path + ".repository", "required for git content");
        } else if (content.inGit() && repository != null) {
            repository(path + ".repository", repository);
        }
    }

    private void repository(String path, Content.Repository repository) {
        url(path + ".uri", repository.uri());
        refuse(!Text.first(repository.type(), "git").startsWith("git"), path + ".type", "only git is supported");
        String commit = Text.first(repository.commit());
        refuse(
                !commit.isEmpty() && !COMMIT.matcher(commit).matches(),
                path + ".commit",
                "is not a commit id; a tag goes in branch");
        refuse(
                List.of(Text.first(repository.path()).split("/", -1)).contains(".."),
                path + ".path",
                "leaves the repository");
        refuse(
                repository.authType() == Content.Auth.GITHUB,
                path + ".authType",
                "github is not supported; put a token in tokenSecret");
        refuse(
                repository.authType() == Content.Auth.HEADER && repository.tokenSecret() == null,
                path + ".tokenSecret",
                "required with authType header");
    }

    private void url(String path, @Nullable String url) {
        refuse(HttpUrl.parse(Text.first(url)) == null, path, "must be an http or https URL");
    }

    private void request(@Nullable Request request, String namespace) {
        if (request == null) {
            return;
        }
        String path = "spec.executionRequest.";
        unsupported(path, request);
        problems.addAll(Limits.ofRequest(path, request));
        sameNamespace(path + "namespace", request.namespace(), namespace);
        sameNamespace(path + "executionNamespace", request.executionNamespace(), namespace);
        long deadline = request.activeDeadlineSeconds();
        refuse(
                deadline < 0 || deadline > LONGEST_DEADLINE,
                path + "activeDeadlineSeconds",
                "must be between 0 and a year");
        request.variables().forEach((name, variable) -> variable(path + "variables." + name, name, variable));
        request.envs().keySet().forEach(name -> variableName(path + "envs." + name, name));
        request.secretEnvs().keySet().forEach(name -> variableName(path + "secretEnvs." + name, name));
        attachments(path + "envConfigMaps", request.envConfigMaps());
        attachments(path + "envSecrets", request.envSecrets());
        for (Map.Entry<String, String> label : request.executionLabels().entrySet()) {
            boolean valid = Names.isLabelKey(label.getKey()) && Names.isLabelValue(label.getValue());
            refuse(!valid, path + "executionLabels." + label.getKey(), "is not a valid label");
        }
    }

    private void unsupported(String path, Request request) {
        refuse(request.artifactRequest() != null, path + "artifactRequest", NO_STORAGE);
        refuse(Text.isSet(request.scraperTemplate()), path + "scraperTemplate", NO_STORAGE);
        refuse(Text.isSet(request.scraperTemplateReference()), path + "scraperTemplateReference", NO_STORAGE);
        refuse(Text.isSet(request.pvcTemplate()), path + "pvcTemplate", NO_STORAGE);
        refuse(Text.isSet(request.pvcTemplateReference()), path + "pvcTemplateReference", NO_STORAGE);
        refuse(Text.isSet(request.cronJobTemplate()), path + "cronJobTemplate", NO_SCHEDULE);
        refuse(Text.isSet(request.cronJobTemplateReference()), path + "cronJobTemplateReference", NO_SCHEDULE);
        refuse(request.slavePodRequest() != null, path + "slavePodRequest", NO_WORKERS);
        refuse(request.variablesFileUploaded(), path + "isVariablesFileUploaded", NO_UPLOADS);
        refuse(Text.isSet(request.testSecretUUID()), path + "testSecretUUID", NO_VERSIONS);
        refuse(Text.isSet(request.testSuiteSecretUUID()), path + "testSuiteSecretUUID", NO_VERSIONS);
    }

    private void variable(String path, String name, Variable variable) {
        variableName(path, name);
        String type = Text.first(variable.type(), "basic");
        refuse(
                !List.of("basic", "secret").contains(type),
                path + ".type",
                "\"" + type + "\" is neither basic nor secret");
        refuse(!Text.first(variable.name(), name).equals(name), path + ".name", "differs from its key, " + name);
        refuse(
                variable.referenced() && Text.isSet(variable.value()),
                path + ".value",
                "give value or valueFrom, not both");
    }

    private void variableName(String path, String name) {
        refuse(
                !VARIABLE.matcher(name).matches(),
                path,
                "a variable's name takes letters, digits, _, - and ., with no digit first");
    }

    private void attachments(String path, List<Request.Attachment> attachments) {
        for (int i = 0; i < attachments.size(); i++) {
            Request.Attachment attachment = attachments.get(i);
            String at = path + "[" + i + "]";
            refuse(
                    !Names.isDnsSubdomain(attachment.objectName()),
                    at + ".reference.name",
                    "is not the name of an object");
            refuse(
                    attachment.mount() && !Text.first(attachment.mountPath()).startsWith("/"),
                    at + ".mountPath",
                    "must be an absolute path");
        }
    }

    private void sameNamespace(String path, @Nullable String named, String namespace) {
        refuse(
                !Text.first(named, namespace).equals(namespace),
                path,
                "a test runs only in its own namespace, " + namespace);
    }

    private void refuse(boolean wrong, String path, String message) {
        if (wrong) {
            problems.add(new Problem(path, message));
        }
    }
}
