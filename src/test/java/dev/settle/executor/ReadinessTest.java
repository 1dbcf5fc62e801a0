package dev.settle.executor;

import static dev.settle.executor.Samples.CONTAINER;
import static dev.settle.executor.Samples.executor;
import static dev.settle.executor.Samples.test;
import static dev.settle.executor.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.Kinds;
import dev.settle.reconcile.Outcome;
import dev.settle.testing.TableView;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessTest {
    private final ExecutorReconciler executors = new ExecutorReconciler();
    private final TestReconciler tests = new TestReconciler();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {types: [a], executor_type: rest, uri: 'http://a'} | spec.executor_type: rest executors are not supported
            {types: [a], executor_type: pod}                   | spec.executor_type: "pod" is neither container nor job
            {types: [a], uri: 'http://a'}                      | spec.uri: only rest executors
            {types: [a], slaves: {image: i}}                   | spec.slaves: distributed tests are not supported
            {image: i}                                         | spec.types: list at least one
            {types: [a], job_template: '{{ .Nmae }}'}          | spec.job_template: line 1, column 4: there is no field Nmae
            {types: [a], job_template: 'kind: Job'}            | spec.job_template: it has no container named {{ .Name }}
            """)
    void refusesAnExecutorByTheFieldsName(String spec, String problem) {
        assertThat(executors.check(executor(spec))).singleElement().asString().startsWith(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {type: ''}                                                               | spec.type
            {schedule: '* * * * *'}                                                  | spec.schedule
            {uploads: [a]}                                                           | spec.uploads
            {content: {data: a}}                                                     | spec.content.type
            {content: {type: file-uri, uri: 'file:///etc/passwd'}}                   | spec.content.uri
            {content: {type: git}}                                                   | spec.content.repository
            {content: {type: git, repository: {uri: 'git@host:a.git'}}}              | spec.content.repository.uri
            {content: {type: git, repository: {uri: 'http://a', path: ../x}}}        | spec.content.repository.path
            {content: {type: git, repository: {uri: 'http://a', commit: v1}}}        | spec.content.repository.commit
            {content: {type: git, repository: {uri: 'http://a', authType: github}}}  | spec.content.repository.authType
            {executionRequest: {artifactRequest: {}}}                                | spec.executionRequest.artifactRequest
            {executionRequest: {scraperTemplate: a}}                                 | spec.executionRequest.scraperTemplate
            {executionRequest: {cronJobTemplate: a}}                                 | spec.executionRequest.cronJobTemplate
            {executionRequest: {slavePodRequest: {}}}                                | spec.executionRequest.slavePodRequest
            {executionRequest: {isVariablesFileUploaded: true}}                      | spec.executionRequest.isVariablesFileUploaded
            {executionRequest: {executionNamespace: other}}                          | spec.executionRequest.executionNamespace
            {executionRequest: {activeDeadlineSeconds: -1}}                          | spec.executionRequest.activeDeadlineSeconds
            {executionRequest: {variables: {A=B: {value: a}}}}                       | spec.executionRequest.variables.A=B
            {executionRequest: {variables: {A: {type: hidden}}}}                     | spec.executionRequest.variables.A.type
            {executionRequest: {envSecrets: [{reference: {name: a}, mount: true}]}}  | spec.executionRequest.envSecrets[0].mountPath
            {executionRequest: {jobTemplate: '{{ end }}'}}                           | spec.executionRequest.jobTemplate
            """)
    void refusesATestByTheFieldsName(String spec, String path) {
        assertThat(tests.check(test(spec))).extracting(Problem::path).containsExactly(path);
    }

    @Test
    void refusesATestThatEtcdCouldNotKeepOnceItIsEscaped() {
        KubeObject test = test(Json.object("content", Json.object("type", "string", "data", "<>".repeat(100_000))));

        assertThat(tests.check(test)).singleElement().asString().contains("the limit is 900 KiB");
    }

    @Test
    void aRunCannotNameATestOfAnotherNamespace() {
        KubeObject run = Samples.object(Kinds.RUN, "run", yaml("test: {name: smoke, namespace: other}"));

        assertThat(new TestExecutionReconciler().check(run))
                .extracting(Problem::path)
                .containsExactly("spec.test.namespace");
    }

    @Test
    void aTypeClaimedTwiceFailsBothExecutorsAndItsTests() {
        KubeObject first = executor(CONTAINER);
        KubeObject second = Samples.object(Kinds.EXECUTOR, "other", yaml("{image: i, types: [more, sh/test]}"));
        TableView view = new TableView().with(first, second);

        assertThat(List.of(
                        executors.reconcile(first, view),
                        executors.reconcile(second, view),
                        tests.reconcile(test("{}"), view)))
                .allSatisfy(step -> assertThat(step.outcome()).isInstanceOf(Outcome.Failed.class))
                .allSatisfy(step -> assertThat(step.outcome().reason()).isEqualTo("TypeClaimedTwice"));
        view.without(second.ref());
        assertThat(executors.reconcile(first, view).outcome()).isEqualTo(new Outcome.Settled("Ready", "runs sh/test"));
        assertThat(tests.reconcile(test("{}"), view).outcome())
                .isEqualTo(new Outcome.Settled("Ready", "can run on executor/shell"));
    }

    @Test
    void aTypeMustMatchExactlyAndTheExecutorsSeenAreNamed() {
        Outcome outcome = tests.reconcile(test("{type: SH/test}"), new TableView().with(executor(CONTAINER)))
                .outcome();

        assertThat(outcome)
                .isEqualTo(new Outcome.Failed(
                        "ExecutorNotFound",
                        "no Executor in namespace ci lists the type SH/test; those seen are shell"));
    }

    @Test
    void anExecutorIsNotReadyWhileItsTemplateIsMissingOrBad() {
        KubeObject executor = executor("{image: i, types: [a], jobTemplateReference: shared}");
        TableView view = new TableView().with(executor);

        assertThat(executors.reconcile(executor, view).outcome().reason()).isEqualTo("TemplateNotFound");
        view.with(Samples.object(Kinds.TEMPLATE, "shared", yaml("{type: job, body: '{{ .Oops }}'}")));
        assertThat(executors.reconcile(executor, view).outcome().message()).startsWith("template/shared: line 1");
    }
}
