package dev.settle.executor;

import static dev.settle.executor.Samples.CONTAINER;
import static dev.settle.executor.Samples.RUN;
import static dev.settle.executor.Samples.RUNNER;
import static dev.settle.executor.Samples.container;
import static dev.settle.executor.Samples.entry;
import static dev.settle.executor.Samples.pod;
import static dev.settle.executor.Samples.words;
import static dev.settle.executor.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.pod.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTemplateTest {
    private static final String WHOLE = """
            apiVersion: batch/v1
            kind: Job
            metadata:
              name: {{ .Name }}
              namespace: {{ .Namespace }}
              annotations: {for: "{{ .TestName }}"}
            spec:
              ttlSecondsAfterFinished: {{ .DelaySeconds }}
              {{- if gt .ActiveDeadlineSeconds 0 }}
              activeDeadlineSeconds: {{ .ActiveDeadlineSeconds }}
              {{- end }}
              template:
                spec:
                  serviceAccountName: tester
                  initContainers:
                  - {name: {{ .Name }}-init, image: "{{ .InitImage }}", command: [/bin/runner, '{{ .Jsn }}']}
                  containers:
                  - {name: helper, image: helper}
                  {{- if or .Features.LogsV2 (and .ArtifactRequest .ArtifactRequest.SidecarScraper) }}
                  - {name: never, image: never}
                  {{- end }}
                  - name: {{ .Name }}
                    image: {{ .Image }}
                    command: [{{ range $word := .Command }}{{ $word }}, {{ end }}]
                    args: [{{ range .Args }}{{ . }}, {{ end }}]
            """;

    @ParameterizedTest
    @ValueSource(strings = {CONTAINER, RUNNER})
    void aPatchReachesThePodAndKeepsTheRest(String executor) {
        Launch launch = patched(executor, """
                spec:
                  template:
                    metadata: {annotations: {mesh: "off"}}
                    spec:
                      nodeSelector: {pool: tests}
                      tolerations: [{key: tests, operator: Exists}]
                      containers:
                      - name: "{{ .Name }}"
                        resources: {requests: {cpu: 2, memory: 64Mi}}
                        env: [{name: EXTRA, value: "1"}]
                """);

        assertThat(pod(launch).path("nodeSelector")).isEqualTo(yaml("pool: tests"));
        assertThat(pod(launch).at("/tolerations/0/key").asText()).isEqualTo("tests");
        assertThat(launch.job().text("/spec/template/metadata/annotations/mesh"))
                .isEqualTo("off");
        assertThat(pod(launch).path("containers")).hasSize(1);
        assertThat(container(launch).at("/resources/requests/memory").asText()).isEqualTo("64Mi");
        assertThat(container(launch).path("env").findValuesAsText("name")).contains("EXTRA", "RUNNER_DATADIR");
        assertThat(container(launch).path("command")).isNotEmpty();
    }

    @Test
    void aPatchCanReplaceAndRemove() {
        Launch launch = patched(CONTAINER, """
                spec:
                  template:
                    spec:
                      terminationGracePeriodSeconds: null
                      volumes: [{name: data-volume, persistentVolumeClaim: {claimName: big}}]
                      containers: [{name: "{{ .Name }}", volumeMounts: [{mountPath: /data, $patch: delete}]}]
                """);

        assertThat(pod(launch).has("terminationGracePeriodSeconds")).isFalse();
        assertThat(Json.items(pod(launch).path("volumes")))
                .containsExactly(yaml("{name: data-volume, persistentVolumeClaim: {claimName: big}}"));
        assertThat(container(launch).path("volumeMounts")).isEmpty();
    }

    @Test
    void aWholeTemplateGetsTheContentAndTheTestsContainerComesFirst() {
        Launch launch = whole(
                "{content: {type: string, data: ls}, executionRequest: {args: ['a: \"b\"'], activeDeadlineSeconds: 60}}");

        assertThat(pod(launch).path("serviceAccountName").asText()).isEqualTo("tester");
        assertThat(Json.items(pod(launch).path("containers")))
                .extracting(found -> found.path("name").asText())
                .containsExactly(RUN.id(), "helper");
        assertThat(words(container(launch).path("args"))).containsExactly("a: \"b\"");
        assertThat(entry(container(launch).path("volumeMounts"), "mountPath", "/data/test-content")
                        .isObject())
                .isTrue();
        assertThat(pod(launch).has("initContainers")).isFalse();
        assertThat(pod(launch).path("activeDeadlineSeconds").asInt()).isEqualTo(60);
        assertThat(launch.job().annotation("for")).hasValue("smoke");
        assertThat(launch.job().at("/spec").has("ttlSecondsAfterFinished")).isFalse();
        assertThat(launch.terms().keepJobFor()).isEqualTo(180);
    }

    @Test
    void theInitContainerOfAWholeTemplateBecomesTheAgent() {
        JsonNode first = pod(whole("content: {type: file-uri, uri: 'https://files.example.test/a'}"))
                .path("initContainers");

        assertThat(first).hasSize(1);
        assertThat(first.get(0).has("command")).isFalse();
        assertThat(words(first.at("/0/args"))).containsExactly("agent", "test-content");
    }

    @Test
    void aReferenceWinsOverTheExecutorsTemplateIfItsTypeFits() {
        KubeObject executor =
                Samples.object(Kinds.EXECUTOR, "shell", yaml(CONTAINER).put("job_template", WHOLE));
        KubeObject test = Samples.test("executionRequest: {jobTemplateReference: other}");
        KubeObject run = Samples.run("run", "{}");
        String body = WHOLE.replace("tester", "referred");

        Launch launch = Samples.launch(
                run,
                executor,
                test,
                Samples.object(Kinds.TEMPLATE, "other", Json.object("type", "container", "body", body)));

        assertThat(pod(launch).path("serviceAccountName").asText()).isEqualTo("referred");
        assertThatThrownBy(() -> Samples.launch(
                        run,
                        executor,
                        test,
                        Samples.object(Kinds.TEMPLATE, "other", Json.object("type", "job", "body", body))))
                .hasMessageContaining("template/other has the type \"job\"");
        assertThatThrownBy(() -> Samples.launch(run, executor, test)).hasMessageContaining("no Template named other");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {{ .Name                                                     | line 1
            {{ if false }}{{ .Nmae }}{{ end }}                           | there is no field Nmae
            {{ env "HOME" }}                                             | env
            kind: Secret                                                 | kind cannot be Secret
            metadata: {namespace: kube-system}                           | only in its own namespace
            metadata: {name: fixed}                                      | name the Job {{ .Name }}
            spec: {backoffLimit: 3}                                      | spec.backoffLimit cannot be 3
            spec: {template: {spec: {restartPolicy: OnFailure}}}         | restartPolicy cannot be OnFailure
            spec: {template: {spec: {nodeSelecter: {a: b}}}}             | nodeSelector
            spec: {template: {spec: {containers: [{name: main}]}}}       | container "main" has no image
            spec: {template: {spec: {containers: text}}}                 | containers
            just text                                                    | exactly one Job
            spec: [                                                      | output:
            """)
    void refusesABadTemplateAndSaysWhy(String template, String why) {
        assertThatThrownBy(() -> patched(CONTAINER, template)).hasMessageContaining(why);
    }

    private static Launch patched(String executor, String template) {
        KubeObject test = Samples.test(Json.object("executionRequest", Json.object("jobTemplate", template)));
        return Samples.launch(Samples.run("run", "{}"), Samples.executor(executor), test);
    }

    private static Launch whole(String test) {
        KubeObject executor =
                Samples.object(Kinds.EXECUTOR, "shell", yaml(CONTAINER).put("job_template", WHOLE));
        return Samples.launch(Samples.run("run", "{}"), executor, Samples.test(test));
    }
}
