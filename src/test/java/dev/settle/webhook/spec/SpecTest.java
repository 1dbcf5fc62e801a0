package dev.settle.webhook.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.reconcile.Transition;
import dev.settle.webhook.Fixtures;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.http.Post;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here is sent. */
class SpecTest {
    private static final String BASE = "uri: 'http://127.0.0.1:1/', events: [end-test-failed]";
    private static final Event FAILED = Event.of(Fixtures.test("abc", "failed", ""), "end-test-failed");

    private static Endpoint endpoint(AddressGuard guard, String spec, KubeObject... others) {
        Resolver resolver = new Resolver(
                Fixtures.webhook(spec),
                ref -> Stream.of(others)
                        .filter(other -> other.ref().equals(ref))
                        .findFirst());
        return new Endpoint(resolver.settings(false), guard);
    }

    private static Post request(String spec, KubeObject... others) {
        return endpoint(AddressGuard.LOCAL, spec, others).request("id", FAILED, Instant.EPOCH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            events: [start-test]                             → spec.uri: is required
            uri: 'http://a.test'                             → spec.events: names no event
            uri: 'http://a.test', events: [end-test-fail]    → spec.events[0]: "end-test-fail" is not an event; did you mean "end-test-failed"?
            uri: 'http://a.test', events: [start-testworkflow] → spec.events: names only events of test suites and workflows
            uri: 'ftp://a.test', events: [start-test]        → spec: uri does not give an http or https URL
            uri: 'http://169.254.0.1/', events: [start-test] → spec.uri: the address is link-local
            uri: 'http://a.test/{{ .TestExecution.Id }}', events: [start-test, start-shim] → spec.uri: line 1, column 32: .TestExecution is absent, so it has no field Id (for the event start-shim)
            BASE, selector: 'a in b'                         → spec.selector: "a in b" is not a selector
            BASE, selector: 'team:web'                       → spec.selector: "team:web" has a key or value that no label can have
            BASE, payloadTemplate: '{{ .Type_ '              → spec.payloadTemplate: line 1, column 1: this action has no closing }}
            BASE, payloadTemplate: '{{ if false }}{{ .TestExecution.Nam }}{{ end }}' → spec.payloadTemplate: line 1, column 32: there is no field Nam
            BASE, payloadTemplate: '{{ index .Envs "HOME" }}' → spec.payloadTemplate: line 1, column 10: templates cannot read the environment
            BASE, payloadTemplate: '{{ env "HOME" }}'        → spec.payloadTemplate: line 1, column 4: the function env is not supported
            BASE, headers: {X-Key: '{{credential("key")}}'}  → spec.headers.X-Key: line 1, column 3: credential: config has no entry
            BASE, headers: {'X Key': a}                      → spec: a name in headers is empty, or has a space
            BASE, config: {a: {secret: {namespace: other, name: s, key: k}}} → spec.config.a.secret.namespace: only Secrets of this object's own namespace
            BASE, signingSecret: {namespace: other, name: s, key: k} → spec.signingSecret.namespace: only Secrets
            BASE, config: {a: {secret: {name: '..', key: k}}} → spec.config.a.secret.name: ".." is not the name of an object
            BASE, parameters: [{name: a, required: true}]    → spec.config: "a" is a required parameter, and has no value
            BASE, parameters: [{name: a, default: x, pattern: '^[[:digit:]]+$'}] → spec.config: "a" does not match its pattern
            BASE, parameters: [{name: a, pattern: '(?=a)'}]  → spec.parameters[0].pattern: not an RE2 expression
            BASE, parameters: [{name: a, pattern: '((a{999}){999}){999}'}] → spec.parameters[0].pattern: the pattern is too long, or repeats
            BASE, parameters: [{name: a}, {name: a}]         → spec.parameters[1].name: "a" is declared twice
            """)
    void refusesWhatCouldNeverBeSent(String spec, String problem) {
        assertThat(SpecCheck.of(Fixtures.webhook("{" + spec.replace("BASE", BASE) + "}")))
                .map(Problem::toString)
                .singleElement()
                .asString()
                .startsWith(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            disabled: true
            webhookTemplateRef: {name: base}
            uri: 'http://a.test', events: [end-test, end-testworkflow-failed], target: {match: {a: [b]}}
            uri: '{{ .Config.url }}', events: [end-test], config: {url: {secret: {name: s, key: k}}}, parameters: [{name: url, pattern: ^https}]
            uri: 'http://a.test/{{ with .TestExecution }}{{ .Id }}{{ end }}', events: [start-test, start-shim]
            BASE, payloadTemplate: '{{ (index .TestExecution.ExecutionResult.Steps 5).Name }}'
            BASE, payloadTemplate: '{{ if .TestWorkflowExecution }}{{ .TestWorkflowExecution.Workflow.Name }}{{ end }}'
            BASE, config: {a: {secret: {namespace: team, name: s, key: k}}}, payloadTemplateReference: elsewhere
            """)
    void accepts(String spec) {
        assertThat(SpecCheck.of(Fixtures.webhook("{" + spec.replace("BASE", BASE) + "}")))
                .isEmpty();
    }

    @Test
    void aWebhookTemplateMayBeIncompleteButNotWrong() {
        assertThat(SpecCheck.of(Fixtures.template("{parameters: [{name: a, required: true}]}")))
                .isEmpty();
        assertThat(SpecCheck.of(Fixtures.template("{uri: '{{ .Nope }}', webhookTemplateRef: {name: a}}")))
                .map(Problem::path)
                .containsExactly("spec.uri", "spec.webhookTemplateRef");
    }

    @Test
    void theDefaultBodyIsTheEvent() {
        Post post = request("{" + BASE + "}");
        assertThat(post.body()).isEqualTo(FAILED.text());
        assertThat(post.headers()).containsOnlyKeys("Content-Type", "webhook-id", "webhook-timestamp");
    }

    @Test
    void payloadObjectFieldHoldsTheEventAsTextUnlessThereIsATemplate() {
        assertThat(Json.parse(
                        request("{" + BASE + ", payloadObjectField: text}").body()))
                .isEqualTo(Json.object("text", FAILED.text()));
        assertThat(request("{" + BASE + ", payloadObjectField: text, payloadTemplate: own}")
                        .body())
                .isEqualTo("own");
    }

    @Test
    void theWebhookWinsOverItsTemplateFieldByField() {
        KubeObject base = Fixtures.template("""
                uri: http://127.0.0.1:1/{{ .Config.path }}/{{ .TestExecution.TestName }}
                events: [start-test]
                payloadTemplate: '{{ .Config.a }} {{ .Config.b }} {{ .Config.c }}'
                headers: {X-Base: base, x-both: base}
                config: {a: {value: base}, b: {value: base}}
                parameters: [{name: path, required: true}, {name: c, default: base}]
                """);
        String spec = """
                webhookTemplateRef: {name: base}
                events: [end-test-failed]
                headers: {X-Both: own}
                config: {b: {value: own}, path: {value: close}}
                parameters: [{name: c, default: own}]
                """;
        Post post = request(spec, base);
        assertThat(post.url()).isEqualTo("http://127.0.0.1:1/close/smoke");
        assertThat(post.body()).isEqualTo("base own own");
        assertThat(post.headers()).containsEntry("X-Base", "base").containsEntry("X-Both", "own");
        assertThat(endpoint(AddressGuard.LOCAL, spec, base).events()).containsExactly("end-test-failed", "start-test");
    }

    @Test
    void aSecretReachesBodyAndHeadersAndWinsOverAValue() {
        Post post = request("""
                uri: http://127.0.0.1:1/
                events: [end-test-failed]
                config: {key: {value: plain, secret: {name: pager, key: routing}}}
                headers: {Authorization: 'Token {{credential("key")}}'}
                payloadTemplate: '{"routing_key": {{ toJson .Config.key }}}'
                """, Fixtures.secret(Fixtures.NAMESPACE, "pager", "routing", "hunter2\n"));
        assertThat(post.headers()).containsEntry("Authorization", "Token hunter2");
        assertThat(post.body()).isEqualTo("{\"routing_key\": \"hunter2\\n\"}");
        assertThat(post.toString()).doesNotContain("hunter2");
    }

    @Test
    void aTemplateCannotReachASecretOfAnotherNamespace() {
        KubeObject base = Fixtures.template("{config: {a: {secret: {namespace: other, name: s, key: k}}}}");
        assertThatThrownBy(() -> request(
                        "{" + BASE + ", webhookTemplateRef: {name: base}}",
                        base,
                        Fixtures.secret("other", "s", "k", "theirs"),
                        Fixtures.secret(Fixtures.NAMESPACE, "s", "k", "ours")))
                .hasMessageContaining("only Secrets of this object's own namespace");
    }

    @Test
    void aMessageCannotAddAHeader() {
        Transition ended = Fixtures.test("1", "failed", "");
        Transition twoLines =
                new Transition("1", "executor", ended.phase(), ended.object(), "", "one\r\nX-Other: two", ended.time());
        Post post = endpoint(AddressGuard.LOCAL, "{" + BASE + ", headers: {X-Message: '{{ .Work.Message }}'}}")
                .request("id", Event.of(twoLines, "end-test-failed"), Instant.EPOCH);
        assertThat(post.headers()).containsEntry("X-Message", "one X-Other: two");
    }

    @Test
    void customBodyAndHeadersMakeACloudEvent() {
        Post post = request("""
                uri: http://127.0.0.1:1/
                events: [end-test-failed]
                headers: {Content-Type: application/cloudevents+json}
                payloadTemplate: |
                  {"specversion": "1.0", "id": "{{ .Id }}", "source": "settle", "type": "{{ .Type_ }}",
                   "time": "{{ .Work.Time }}", "data": {{ toJson .TestExecution }}}
                """);
        assertThat(post.headers()).containsEntry("Content-Type", "application/cloudevents+json");
        assertThat(Json.parse(post.body()).at("/data/testName").asText()).isEqualTo("smoke");
        assertThat(Json.parse(post.body()).at("/time").asText()).isEqualTo("2026-01-01T00:00:00Z");
    }

    @Test
    void takesTheBodyFromATemplateOfTheRightType() {
        String spec = "{" + BASE + ", payloadTemplateReference: card}";
        assertThat(request(
                                spec,
                                Fixtures.object(
                                        Kinds.PAYLOAD_TEMPLATE,
                                        Fixtures.NAMESPACE,
                                        "card",
                                        "{type: webhook, body: '{{ .Type_ }}'}"))
                        .body())
                .isEqualTo("end-test-failed");
        assertThatThrownBy(() -> request(
                        spec,
                        Fixtures.object(Kinds.PAYLOAD_TEMPLATE, Fixtures.NAMESPACE, "card", "{type: job, body: a}")))
                .hasMessage("spec.payloadTemplateReference: template/card is not of type webhook");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            payloadTemplate: '{"a": 1,}'                                       → 1
            payloadTemplate: '{"a": 1} x'                                      → 1
            payloadTemplate: '{"a": "{{ .Work.Message }}"}'                    → 1
            payloadTemplate: '{"a": {{ toJson .Work.Message }}}'               → 0
            payloadTemplate: 'a,', headers: {Content-Type: text/plain}         → 0
            """)
    void invalidJsonWarnsAndDoesNotBlock(String fields, int warnings) {
        assertThat(endpoint(AddressGuard.LOCAL, "{" + BASE + ", " + fields + "}")
                        .rehearse())
                .hasSize(warnings);
    }

    @Test
    void aControllerInAClusterSaysAtOnceThatItWillNotCallLoopback() {
        assertThatThrownBy(endpoint(AddressGuard.IN_CLUSTER, "{" + BASE + "}")::rehearse)
                .hasMessageStartingWith("spec.uri: the address is loopback");
    }
}
