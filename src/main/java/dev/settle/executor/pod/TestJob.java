package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.content.ContentAgent;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Limits;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Text;
import dev.settle.job.AgentPod;
import dev.settle.job.Jobs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Builds a run's Job in layers: the default or the Executor's template, the volumes, the Test's template, and last
 * what no template may take away.
 */
public final class TestJob {
    static final String WHOLE_TEMPLATE = "job_template";
    static final String PATCH_TEMPLATE = "jobTemplate";

    /** Labels a Job and its pod with the name of their TestExecution. */
    public static final String RUN = "settle.dev/test-execution";

    /** Stands for the agent's image where a Job is only looked at. */
    public static final String NO_AGENT = "AGENT-IMAGE";

    private static final String POD = "/spec/template/spec";
    private static final Duration DEFAULT_DEADLINE = Duration.ofHours(24);
    /** A shell as process 1 ignores SIGTERM, and would make every timeout wait for the default of 30. */
    private static final int GRACE_SECONDS = 10;

    private final Recipe recipe;
    private final Identity run;
    private final String agentImage;
    private final JobTemplates templates;
    private final Environment environment;
    private final Volumes volumes;

    private TestJob(Recipe recipe, Identity run, String agentImage) {
        this.recipe = recipe;
        this.run = run;
        this.agentImage = agentImage;
        this.templates = new JobTemplates(recipe, run, agentImage);
        this.environment = new Environment(recipe, run);
        this.volumes = new Volumes(recipe, run);
    }

    /** @throws CannotRun if a template is bad, or the Job could never start */
    public static Launch of(Recipe recipe, Identity run, String agentImage) {
        return new TestJob(recipe, run, agentImage).build();
    }

    private Launch build() {
        String whole = Text.first(recipe.executor().jobTemplate());
        String patch = Text.first(recipe.request().jobTemplate());
        ObjectNode draft =
                whole.isEmpty() ? standard() : Merge.of(Json.object(), templates.render(WHOLE_TEMPLATE, whole));
        draft = Merge.of(draft, wiring(draft.at(POD)));
        if (!patch.isEmpty()) {
            draft = Merge.of(draft, templates.render(PATCH_TEMPLATE, patch));
        }
        ObjectNode pod = draft.withObject(POD);
        ObjectNode main = finish(pod);

        // The Job has to outlive its verdict, so a template's time to live is set only after that.
        JsonNode ttl = draft.withObject("/spec").remove("ttlSecondsAfterFinished");
        KubeObject ours =
                Jobs.of(Kind.JOB.ref(run.namespace(), run.id()), Labels.of(recipe, run), pod, deadline(draft), null);
        draft.withObject("/spec/template").remove("spec");
        KubeObject job = new KubeObject(Kind.JOB, Merge.of(ours.json(), Merge.of(draft, ours.json())));
        JobRules.checkWhole(job.json());
        RunStatus.Terms terms = new RunStatus.Terms(
                recipe.executorName(),
                recipe.executor().usesRunner(),
                recipe.request().negativeTest(),
                environment.secretsOf(main),
                ttl == null ? null : ttl.asLong());
        CannotRun.unlessSound("test/" + recipe.testName(), Limits.of(terms));
        JobRules.checkData("its content, variablesFile and scripts", volumes.files());
        JobRules.checkData("its inline secrets", environment.inlineSecrets());
        return new Launch(job, inputs(), terms);
    }

    private ObjectNode standard() {
        boolean runner = recipe.executor().usesRunner();
        return inJob(Json.object(
                "containers", List.of(Execution.withoutEmpty(Json.object(
                        "name", run.id(),
                        "image", recipe.image(),
                        "imagePullPolicy", "IfNotPresent",
                        "command",
                        runner ? List.of("/bin/runner", templates.executionJson()) : recipe.command(),
                        "args", runner ? null : recipe.args(),
                        "workingDir", runner ? null : recipe.workingDir())))));
    }

    private ObjectNode wiring(JsonNode pod) {
        return inJob(Execution.withoutEmpty(Json.object(
                "containers", List.of(Json.object("name", run.id(), "volumeMounts", volumes.forTest())),
                "volumes", volumes.missingFrom(pod),
                "imagePullSecrets",
                        recipe.pullSecrets().stream()
                                .map(name -> Json.object("name", name))
                                .toList(),
                "terminationGracePeriodSeconds", pod.has("terminationGracePeriodSeconds") ? null : GRACE_SECONDS)));
    }

    /** Returns the test's container, which comes first because the first one decides. */
    private ObjectNode finish(ObjectNode pod) {
        List<JsonNode> containers = new ArrayList<>(Json.items(pod.path("containers")));
        containers.sort(Comparator.comparing(
                container -> !container.path("name").asText().equals(run.id())));
        pod.set("containers", Json.array(containers));
        if (!(named(pod.path("containers"), run.id()) instanceof ObjectNode main)
                || main.path("image").asText().isEmpty()) {
            throw new CannotRun(
                    "Invalid", "executor/" + recipe.executorName() + " has no image, and neither has the Test");
        }
        if (recipe.request().scripted() && !recipe.executor().usesRunner()) {
            Scripts.wrap(main);
        }

        JsonNode templatedFetcher = named(pod.path("initContainers"), run.initContainer());
        List<JsonNode> first = new ArrayList<>(Json.items(pod.path("initContainers")));
        first.remove(templatedFetcher);
        pod.set("initContainers", Json.array(first));
        for (JsonNode container : JobRules.containers(pod)) {
            environment.addTo((ObjectNode) container);
            volumes.showFilesTo((ObjectNode) container);
        }
        if (recipe.content().remote()) {
            pod.withArrayProperty("initContainers").insert(0, fetcher(templatedFetcher));
        } else if (first.isEmpty()) {
            pod.remove("initContainers");
        }
        return main;
    }

    /** A template may say how the agent runs, such as with what resources, but not what it runs. */
    private ObjectNode fetcher(JsonNode templated) {
        ObjectNode defaults = Json.object(
                "name", run.initContainer(),
                "imagePullPolicy", "IfNotPresent",
                "env", environment.forFetching(),
                "volumeMounts", volumes.forFetching(),
                "securityContext",
                        Json.object(
                                "allowPrivilegeEscalation", false,
                                "capabilities", Json.object("drop", List.of("ALL"))));
        ObjectNode agent = AgentPod.container(agentImage, ContentAgent.NAME, ContentAgent.Order.of(recipe.content()));
        agent.put("name", run.initContainer()).putNull("command");
        return Merge.of(Merge.of(defaults, templated), agent);
    }

    /** The shortest that the Test or a template asks for. */
    private Duration deadline(JsonNode draft) {
        long seconds = LongStream.of(
                        recipe.request().activeDeadlineSeconds(),
                        draft.at("/spec/activeDeadlineSeconds").asLong(),
                        draft.at(POD + "/activeDeadlineSeconds").asLong())
                .filter(given -> given > 0)
                .min()
                .orElse(DEFAULT_DEADLINE.toSeconds());
        return Duration.ofSeconds(Math.min(seconds, Integer.MAX_VALUE));
    }

    private List<KubeObject> inputs() {
        List<KubeObject> inputs = new ArrayList<>();
        if (!volumes.files().isEmpty()) {
            inputs.add(KubeObject.of(
                    Kind.CONFIG_MAP.ref(run.namespace(), volumes.configMap()),
                    "immutable",
                    true,
                    "data",
                    volumes.files()));
        }
        if (!environment.inlineSecrets().isEmpty()) {
            inputs.add(KubeObject.of(
                    Kind.SECRET.ref(run.namespace(), run.secretName()),
                    "immutable",
                    true,
                    "stringData",
                    environment.inlineSecrets()));
        }
        return inputs;
    }

    private static JsonNode named(JsonNode containers, String name) {
        return Json.items(containers).stream()
                .filter(container -> container.path("name").asText().equals(name))
                .findFirst()
                .orElseGet(Json::object);
    }

    private static ObjectNode inJob(ObjectNode podSpec) {
        return Json.object("spec", Json.object("template", Json.object("spec", podSpec)));
    }
}
