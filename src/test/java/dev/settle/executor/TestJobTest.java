package dev.settle.executor;

import static dev.settle.executor.Samples.CONTAINER;
import static dev.settle.executor.Samples.RUN;
import static dev.settle.executor.Samples.RUNNER;
import static dev.settle.executor.Samples.container;
import static dev.settle.executor.Samples.entry;
import static dev.settle.executor.Samples.executor;
import static dev.settle.executor.Samples.launch;
import static dev.settle.executor.Samples.pod;
import static dev.settle.executor.Samples.run;
import static dev.settle.executor.Samples.test;
import static dev.settle.executor.Samples.words;
import static dev.settle.executor.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.RunStatus.SecretUse;
import dev.settle.executor.pod.Launch;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestJobTest {
    private static final String WITH_ARGS = "{executor_type: container, image: k6, args: [run, -q], types: [sh/test]}";
    private static final String GIT = "content: {type: git, repository: {uri: 'https://git.example.test/a'%s}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                              | {}                   | run -q
            {args: [a]}                     | {}                   | run -q a
            {args: [a], argsMode: append}   | {}                   | run -q a
            {args: [a], argsMode: override} | {}                   | a
            {args: [a], argsMode: replace}  | {}                   | a
            {args: [a]}                     | {args: [b]}          | run -q b
            {args: [a]}                     | {argsMode: override} | a
            {args: [a]}                     | {args: []}           | run -q a
            """)
    void combinesArguments(String ofTest, String ofRun, String expected) {
        Launch launch = launch(run("run", ofRun), executor(WITH_ARGS), test("executionRequest: " + ofTest));

        assertThat(words(container(launch).path("args"))).containsExactly(expected.split(" "));
        assertThat(container(launch).has("command")).isFalse();
    }

    @Test
    void aRunWinsOverItsTestAndTheTestOverItsExecutor() {
        Launch launch = launch(
                run("run", "{image: third, variables: {B: {value: run}}}"),
                executor(CONTAINER),
                test(
                        "executionRequest: {image: second, command: [bash], variables: {A: {value: test}, B: {value: test}}}"));

        assertThat(container(launch).path("image").asText()).isEqualTo("third");
        assertThat(words(container(launch).path("command"))).containsExactly("bash");
        assertThat(variable(launch, "A").path("value").asText()).isEqualTo("test");
        assertThat(variable(launch, "B").path("value").asText()).isEqualTo("run");
    }

    @Test
    void usesTheExecutorsPullSecretsUnlessTheTestHasItsOwn() {
        String executor = "{image: i, types: [sh/test], imagePullSecrets: [{name: shared}]}";

        assertThat(pod(launch(executor, "{}")).findValue("imagePullSecrets").findValuesAsText("name"))
                .containsExactly("shared");
        assertThat(pod(launch(executor, "executionRequest: {imagePullSecrets: [{name: own}]}"))
                        .path("imagePullSecrets")
                        .findValuesAsText("name"))
                .containsExactly("own");
    }

    @ParameterizedTest
    @CsvSource({"container", "job"})
    void largeInlineContentGoesThroughAVolumeWithNoInitContainer(String type) {
        String script = "echo one line of a long test that goes on for some time\n".repeat(3000);
        KubeObject test = test(Json.object("content", Json.object("type", "string", "data", script)));

        Launch launch =
                launch(run("run", "{}"), executor("{image: i, types: [sh/test], executor_type: " + type + "}"), test);

        assertThat(Json.text(launch.job()).length()).isLessThan(4000);
        assertThat(pod(launch).has("initContainers")).isFalse();
        KubeObject files = launch.inputs().get(0);
        assertThat(files.text("/data/test-content")).isEqualTo(script);
        JsonNode mount = entry(container(launch).path("volumeMounts"), "mountPath", "/data/test-content");
        assertThat(entry(pod(launch).path("volumes"), "name", mount.path("name").asText())
                        .at("/configMap/name")
                        .asText())
                .isEqualTo(files.name());
    }

    @Test
    void aRunnerGetsItsCommandAndPlaceholdersUntouchedInOneArgument() {
        Launch launch = launch(RUNNER, "executionRequest: {args: ['$(HOME) $$'], preRunScript: echo}");

        assertThat(container(launch).at("/command/0").asText()).isEqualTo("/bin/runner");
        String argument = container(launch).at("/command/1").asText();
        assertThat(argument).doesNotContain("$");
        JsonNode execution = Json.parse(argument);
        assertThat(words(execution.path("command"))).containsExactly("mvn");
        assertThat(words(execution.path("args"))).containsExactly("<goalName>", "$(HOME) $$");
        assertThat(execution.path("preRunScript").asText()).isEqualTo("echo");
        assertThat(execution.path("id").asText()).isEqualTo(RUN.id()).matches("[0-9a-f]{24}");
    }

    @Test
    void anInlineSecretIsOnlyInTheRunsSecret() {
        Launch launch =
                launch(RUNNER, "executionRequest: {variables: {TOKEN: {type: secret, value: hunter2, valueFrom: {}}}}");

        assertThat(Json.text(launch.job()) + Json.text(launch.terms())).doesNotContain("hunter2");
        assertThat(launch.inputs().get(0).text("/stringData/TOKEN")).isEqualTo("hunter2");
        for (String name : new String[] {"TOKEN", "RUNNER_SECRET_VAR_TOKEN", "RUNNER_SECRET_ENV1"}) {
            assertThat(variable(launch, name).at("/valueFrom/secretKeyRef/name").asText())
                    .isEqualTo(launch.inputs().get(0).name());
        }
        assertThat(launch.terms().secrets()).containsExactly(new SecretUse(RUN.secretName(), "TOKEN", false));
    }

    @Test
    void everyFormOfVariableReachesTheContainer() {
        Launch launch = launch(CONTAINER, """
                executionRequest:
                  httpsProxy: http://proxy.example.test
                  envs: {OLD: plain}
                  secretEnvs: {KEY: keys}
                  variables:
                    PRICE: {value: $(A) $$}
                    MODE: {valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
                  envConfigMaps: [{reference: {name: both}, mapToVariables: true, mount: true, mountPath: /etc/a}]
                  envSecrets: [{reference: {name: both}, mount: true, mountPath: /etc/b}]
                """);

        assertThat(variable(launch, "HTTPS_PROXY").path("value").asText()).isEqualTo("http://proxy.example.test");
        assertThat(variable(launch, "OLD").path("value").asText()).isEqualTo("plain");
        assertThat(variable(launch, "KEY").at("/valueFrom/secretKeyRef")).isEqualTo(yaml("{name: keys, key: KEY}"));
        assertThat(variable(launch, "PRICE").path("value").asText()).isEqualTo("$$(A) $$$$");
        assertThat(variable(launch, "RUNNER_CONFIGMAP_VAR_MODE").path("valueFrom"))
                .isEqualTo(variable(launch, "MODE").path("valueFrom"));
        assertThat(container(launch).at("/envFrom/0/configMapRef/name").asText())
                .isEqualTo("both");
        assertThat(container(launch).path("volumeMounts").findValuesAsText("name"))
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(launch.terms().secrets())
                .containsExactly(new SecretUse("keys", "KEY", false), new SecretUse("both", null, false));
    }

    @Test
    void aRunnerIsToldTheKeysThatAreMappedToVariables() {
        KubeObject secret =
                KubeObject.of(Kind.SECRET.ref("ci", "keys"), "data", Map.of("A", "c2VjcmV0", "B", "c2VjcmV0"));
        KubeObject test = test(
                "executionRequest: {envSecrets: [{reference: {name: keys}, mapToVariables: true}], variables: {B: {value: own}}}");

        JsonNode variables = Json.parse(container(launch(run("run", "{}"), executor(RUNNER), test, secret))
                        .at("/command/1")
                        .asText())
                .path("variables");

        assertThat(variables).isEqualTo(yaml("""
                A: {name: A, type: secret, secretRef: {name: keys, key: A}}
                B: {name: B, type: basic, value: own}
                """));
    }

    @Test
    void theAgentFetchesGitContentWithOnlyTheVariablesItNeeds() {
        Launch launch = launch(
                CONTAINER,
                GIT.formatted(", workingDir: e2e, tokenSecret: {name: git, key: token}")
                        + "\nexecutionRequest: {variables: {OTHER: {type: secret, value: abcd}}}");

        JsonNode fetcher = pod(launch).at("/initContainers/0");
        assertThat(fetcher.path("image").asText()).isEqualTo("example.test/settle:1");
        assertThat(words(fetcher.path("args"))).containsExactly("agent", "test-content");
        assertThat(Json.items(fetcher.path("env")))
                .extracting(entry -> entry.path("name").asText())
                .containsExactly("RUNNER_GITTOKEN", "SETTLE_REQUEST");
        assertThat(container(launch).path("workingDir").asText()).isEqualTo("/data/repo/e2e");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"false | '' | ''", "true | '' | /data/repo", "true | ', workingDir: /src' | /src"})
    void findsTheWorkingDirectory(boolean useDataDir, String repository, String expected) {
        String executor =
                "{executor_type: container, image: i, types: [sh/test], useDataDirAsWorkingDir: " + useDataDir + "}";

        assertThat(container(launch(executor, GIT.formatted(repository)))
                        .path("workingDir")
                        .asText())
                .isEqualTo(expected);
    }

    @Test
    void aUrlsCredentialsStayOutOfTheExecution() {
        KubeObject test = test("content: {type: file-uri, uri: 'https://me:hunter2@files.example.test/a.js?sig=abcd'}");

        JsonNode execution = Runs.recipe(run("run", "{}"), Samples.catalog(executor(CONTAINER), test))
                .execution(RUN)
                .json();

        assertThat(execution.at("/content/uri").asText()).isEqualTo("https://files.example.test/a.js");
    }

    @Test
    void aTestSourceFillsInWhatTheTestLeavesOut() {
        KubeObject source = Samples.object(
                Kinds.SOURCE,
                "main",
                yaml("{type: git, repository: {uri: 'https://git.example.test/a', branch: main}}"));
        KubeObject test = test("{source: main, content: {repository: {branch: next}}}");

        JsonNode fetcher =
                pod(launch(run("run", "{}"), executor(CONTAINER), test, source)).at("/initContainers/0");

        JsonNode order = Json.parse(entry(fetcher.path("env"), "name", "SETTLE_REQUEST")
                .path("value")
                .asText());
        assertThat(order.path("url").asText()).isEqualTo("https://git.example.test/a");
        assertThat(order.path("branch").asText()).isEqualTo("next");
    }

    @Test
    void labelsTheJobButNotWithAGitOpsToolsLabels() {
        KubeObject test = test("{type: K6/Script_v2.js}")
                .withLabels(Map.of(
                        "team", "web", "app.kubernetes.io/instance", "app", "kustomize.toolkit.fluxcd.io/name", "x"));

        Launch launch = launch(run("run", "{}"), executor("{image: i, types: [K6/Script_v2.js]}"), test);

        Map<String, String> expected = Map.of(
                "settle.dev/test-execution", "sample",
                "team", "web",
                "test-name", "smoke",
                "executor", "shell",
                "test-type", "k6-script-v2",
                KubeObject.MANAGED_BY, "settle");
        assertThat(launch.job().labels()).isEqualTo(expected);
        assertThat(Json.strings(launch.job().at("/spec/template/metadata/labels")))
                .isEqualTo(expected);
    }

    @Test
    void hasADeadlineAndNoTimeToLive() {
        Launch launch = launch(CONTAINER, "executionRequest: {activeDeadlineSeconds: 180}");

        assertThat(pod(launch).path("activeDeadlineSeconds").asInt()).isEqualTo(180);
        assertThat(pod(launch(CONTAINER, "{}")).path("activeDeadlineSeconds").asInt())
                .isEqualTo(86_400);
        assertThat(launch.job().at("/spec").has("ttlSecondsAfterFinished")).isFalse();
    }

    @Test
    void refusesWhatCouldNeverStart() {
        String huge = "x".repeat(140_000);

        assertThatThrownBy(() -> launch(CONTAINER, "executionRequest: {variables: {A: {value: " + huge + "}}}"))
                .hasMessageContaining("128 KiB");
        assertThatThrownBy(() -> launch(RUNNER, "executionRequest: {variablesFile: " + huge + "}"))
                .hasMessageContaining("128 KiB");
        assertThatThrownBy(() -> launch("{types: [sh/test]}", "{}")).hasMessageContaining("has no image");
        assertThatThrownBy(() -> launch(WITH_ARGS, "executionRequest: {preRunScript: ls}"))
                .hasMessageContaining("need a command");
    }

    private static JsonNode variable(Launch launch, String name) {
        return entry(container(launch).path("env"), "name", name);
    }
}
