package dev.settle.kubebench.plan;

import static dev.settle.kubebench.Benchmarks.environmentOf;
import static dev.settle.kubebench.Benchmarks.experiment;
import static dev.settle.kubebench.Benchmarks.resourceTask;
import static dev.settle.kubebench.Benchmarks.workload;
import static dev.settle.kubebench.Benchmarks.yaml;
import static dev.settle.kubebench.WorkflowPods.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.cluster.Names;
import dev.settle.kubebench.Benchmarks;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.testing.Cli;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RenderingTest {
    private static final String ONE_CONTAINER =
            "tasks: [{name: a, container: {image: i, env: [{name: MINE, value: $(KUBEBENCH_EXP_ID)}]}}]";

    @ParameterizedTest
    @EnumSource(Engine.class)
    void theEightVariablesComeBeforeTheUsersOwnAndTheFoldersExist(Engine engine) {
        Experiment experiment = experiment(ONE_CONTAINER, engine);
        JsonNode container = containerOf(experiment, "a");
        String id = experiment.id();

        assertThat(id).matches("bench-2601010000-[0-9a-z]{4}");
        assertThat(environmentOf(container))
                .containsExactly(
                        entry("KUBEBENCH_EXP_ID", id),
                        entry("KUBEBENCH_WF_EXP_ROOT", "/kubebench/workflow/experiments"),
                        entry("KUBEBENCH_WF_EXP_PATH", "/kubebench/workflow/experiments/" + id),
                        entry("KUBEBENCH_EXP_ROOT", "/kubebench/experiments"),
                        entry("KUBEBENCH_EXP_PATH", "/kubebench/experiments/" + id),
                        entry("KUBEBENCH_EXP_CONFIG_PATH", "/kubebench/experiments/" + id + "/config"),
                        entry("KUBEBENCH_EXP_OUTPUT_PATH", "/kubebench/experiments/" + id + "/output"),
                        entry("KUBEBENCH_EXP_RESULT_PATH", "/kubebench/experiments/" + id + "/result"),
                        entry("MINE", "$(KUBEBENCH_EXP_ID)"));
        assertThat(container.findValuesAsText("subPath"))
                .containsExactly(id + "/config", id + "/output", id + "/result", id);
        assertThat(container.path("terminationMessagePath").asText()).endsWith(id + "/result/result.json");
    }

    @Test
    void aLongNameStillGivesValidAndDistinctIds() {
        List<String> ids = IntStream.range(0, 2000)
                .mapToObj(i -> Experiment.idOf(Benchmarks.job("x".repeat(200) + i, "tasks: []")))
                .toList();

        assertThat(ids).doesNotHaveDuplicates().allMatch(Names::isLabelValue);
    }

    @Test
    void argumentsAreWiredToInputsOfTheSameName() {
        JsonNode workflow = Workflows.of(experiment("""
                arguments: {parameters: [{name: size, value: "1"}], artifacts: [{name: data, raw: {data: x}}]}
                tasks:
                  - {name: a, container: {image: i}}
                  - name: b
                    dependencies: [a]
                    container: {image: i}
                    inputs: {parameters: [{name: size}, {name: own, default: "2"}], artifacts: [{name: data, path: /data}]}
                """, Engine.ARGO)).json();

        assertThat(template(workflow, Workflows.ENTRYPOINT).at("/dag/tasks/1")).isEqualTo(yaml("""
                name: b
                template: b
                dependencies: [a]
                arguments:
                  parameters: [{name: size, value: "{{inputs.parameters.size}}"}]
                  artifacts: [{name: data, from: "{{inputs.artifacts.data}}"}]
                """));
        assertThat(workflow.at("/spec").has("onExit")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true,''", "false,{{workflow.status}} != Succeeded"})
    void cleaningUpIsArgosExitHandler(boolean autoDelete, String when) {
        JsonNode workflow = Workflows.of(
                        experiment(resourceTask("autoDelete: " + autoDelete, workload("w")), Engine.ARGO))
                .json();

        assertThat(template(workflow, workflow.at("/spec/onExit").asText())
                        .at("/dag/tasks/0/when")
                        .asText())
                .isEqualTo(when);
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void nothingInAManifestCanBeExpandedOnItsWay(Engine engine) {
        String manifest =
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: '$(HOME) $$ {{workflow.name}} {{{x}}}'}}";
        String request = environmentOf(containerOf(experiment(resourceTask("{}", manifest), engine), "load"))
                .get("SETTLE_REQUEST");

        assertThat(request).doesNotContain("$", "{{");
        assertThat(Json.parse(request).path("manifest").asText()).isEqualTo(manifest);
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void anInlineSecretTravelsOnlyInASecret(Engine engine) {
        String manifest = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}";

        assertThat(Rendering.of(experiment(resourceTask("{}", manifest), engine)))
                .filteredOn(object -> Json.text(object).contains("hunter2"))
                .extracting(KubeObject::kind)
                .containsExactly(Kind.SECRET);
    }

    @Test
    void aSharedVolumeIsReadAtTheEndWithATasksOwnImage() {
        Experiment experiment = experiment("""
                managedVolumes: {experimentVolume: {name: e, persistentVolumeClaim: {claimName: c}}}
                arguments: {parameters: [{name: tag, value: v2}]}
                tasks: [{name: a, container: {image: "tool:{{workflow.parameters.tag}}"}}]
                """, Engine.JOBS);

        assertThat(Stages.needAgent(experiment.spec())).isFalse();
        assertThat(containerOf(experiment, "a").has("terminationMessagePath")).isFalse();
        assertThat(containerOf(experiment, Stages.COLLECTOR).path("image").asText())
                .isEqualTo("tool:v2");
    }

    @ParameterizedTest
    @CsvSource({
        "gcr.io/kubeflow-images-public/kubebench/workflow-agent:bc682c1," + Benchmarks.AGENT,
        "ciscoai/kubebench-workflow-agent:latest," + Benchmarks.AGENT,
        "example.test/own-reporter:1,example.test/own-reporter:1"
    })
    void settleStandsInForKubebenchsReporter(String given, String used) {
        String spec = "tasks: [{name: r, container: {image: '" + given
                + "', command: [reporter, csv], args: [--input-file=a, --output-file=b]}}]";

        assertThat(containerOf(experiment(spec, Engine.JOBS), "r").path("image").asText())
                .isEqualTo(used);
    }

    @Test
    void aJobHasADeadlineOnlyIfItsTaskDoes() {
        List<KubeObject> jobs = Rendering.of(experiment(
                "tasks: [{name: a, container: {image: i}}, {name: b, timeout: 90s, container: {image: i}}]",
                Engine.JOBS));

        assertThat(jobs.get(0).json().findValues("activeDeadlineSeconds")).isEmpty();
        assertThat(jobs.get(1).at("/spec/template/spec/activeDeadlineSeconds").asInt())
                .isEqualTo(90);
    }

    @Test
    void theUsersContainersGoThroughTheQueue() {
        KubeObject kueue = Rendering.of(experiment("queue: {name: q, scheduler: kueue}\n" + ONE_CONTAINER, Engine.JOBS))
                .get(0);
        JsonNode volcano = template(
                Workflows.of(experiment("queue: {name: q, scheduler: volcano}\n" + ONE_CONTAINER, Engine.ARGO))
                        .json(),
                "a");

        assertThat(kueue.label("kueue.x-k8s.io/queue-name")).contains("q");
        assertThat(kueue.at("/spec/suspend").asBoolean()).isTrue();
        assertThat(volcano.path("schedulerName").asText()).isEqualTo("volcano");
        assertThat(Json.strings(volcano.at("/metadata/annotations")))
                .containsEntry("scheduling.volcano.sh/queue-name", "q");
    }

    @Test
    void theConfigFillsInWhatTheJobLeavesOut() {
        KubebenchConfig config = KubebenchConfig.of(Manifests.parse("""
                defaultWorkflowAgent:
                  container: {image: a, env: [{name: A}], args: [x], resources: {limits: {cpu: "1", memory: 1Gi}}}
                defaultManagedVolumes:
                  experimentVolume: {name: e, emptyDir: {}}
                  workflowVolume: {name: w, emptyDir: {}}
                """, "config"));
        JsonNode before = Json.tree(config).deepCopy();

        JsonNode filled = config.fill(yaml("""
                workflowAgent: {container: {image: "", env: [{name: B}], args: [], resources: {limits: {cpu: "2"}}}}
                managedVolumes: {experimentVolume: {name: mine, hostPath: {path: /x}}}
                """));

        assertThat(filled).isEqualTo(yaml("""
                workflowAgent: {container: {image: a, env: [{name: B}], args: [x], resources: {limits: {cpu: "2", memory: 1Gi}}}}
                managedVolumes: {experimentVolume: {name: mine, hostPath: {path: /x}}, workflowVolume: {name: w, emptyDir: {}}}
                """));
        assertThat(Json.tree(config)).isEqualTo(before);
    }

    @Test
    void renderIsOfflineAndRepeatable() {
        Object[] command = {
            "kubebench",
            "render",
            "-f",
            "examples/kubebench/checksum.yaml",
            "--engine",
            "jobs",
            "--param",
            "tool=a,b",
            "-o",
            "json"
        };
        Cli.Ran first = Cli.offline().run(command).exits(0);

        assertThat(first.json().path("items").findValuesAsText("kind"))
                .hasSize(6)
                .containsOnly("Job");
        assertThat(Cli.offline().run(command).out()).isEqualTo(first.out());
    }

    @Test
    void renderNamesWhatItLacksAndTheRightsThatARunNeeds() {
        String file = "examples/kubebench/copies.yaml";

        assertThat(Cli.offline().run("kubebench", "render", "-f", file).exits(2).err())
                .contains("--agent-image");
        assertThat(Cli.offline()
                        .run("kubebench", "render", "-f", file, "--rbac", "-o", "json")
                        .exits(0)
                        .json()
                        .findValues("resources"))
                .extracting(resources -> resources.path(0).asText())
                .containsExactly("workflowtaskresults", "pods", "pods/log", "events", "jobs");
    }

    private static JsonNode containerOf(Experiment experiment, String stage) {
        return experiment.engine() == Engine.ARGO
                ? template(Workflows.of(experiment).json(), stage).path("container")
                : Rendering.of(experiment).stream()
                        .filter(Benchmarks.stage(stage))
                        .findFirst()
                        .orElseThrow()
                        .at("/spec/template/spec/containers/0");
    }
}
