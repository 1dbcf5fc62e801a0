package dev.settle.cli.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.testing.Cli;
import dev.settle.webhook.Receiver;
import org.junit.jupiter.api.Test;

/** {@code webhook test} with files and no cluster. */
class TestCommandTest {
    private static final String WEBHOOK = """
            apiVersion: executor.testkube.io/v1
            kind: Webhook
            metadata: {name: pager}
            spec:
              uri: '%s'
              events: [become-test-down]
              config: {key: {secret: {name: pager, key: routing}}}
              payloadTemplate: '%s'
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: pager}
            stringData: {routing: hunter2}
            """;

    private static Cli with(String url, String body) {
        return Cli.offline().reading(WEBHOOK.formatted(url, body));
    }

    @Test
    void previewsWithoutTheSecretAndSendsWithIt() {
        try (Receiver receiver = new Receiver()) {
            Cli cli = with(
                    receiver.url(),
                    "{\"key\": \"{{ .Config.key }}\", \"status\": \"{{ .TestExecution.ExecutionResult.Status }}\"}");
            assertThat(cli.run("webhook", "test", "-f", "-", "--dry-run")
                            .exits(0)
                            .out())
                    .startsWith("POST " + receiver.url() + "\nContent-Type: application/json\n")
                    .endsWith("\n\n{\"key\": \"[secret:pager/routing]\", \"status\": \"failed\"}\n");
            cli.run("webhook", "test", "-f", "-").exits(0);
            assertThat(receiver.requests())
                    .map(Receiver.Request::body)
                    .containsExactly("{\"key\": \"hunter2\", \"status\": \"failed\"}");
        }
    }

    @Test
    void pointsAtAnUnknownFieldAndWarnsOfInvalidJson() {
        assertThat(with("http://127.0.0.1:1/", "{{ .ExecutionUrl }}")
                        .run("webhook", "test", "-f", "-", "--dry-run")
                        .exits(2)
                        .err())
                .contains(
                        "stdin:8: spec.payloadTemplate: line 1, column 4: there is no field ExecutionUrl",
                        "ExecutionURL");
        assertThat(with("http://127.0.0.1:1/", "{\"a\": 1,}")
                        .run("webhook", "test", "-f", "-", "--dry-run")
                        .exits(0)
                        .err())
                .contains("warning: webhook/pager: the body for a sample become-test-down is not valid JSON");
    }

    @Test
    void listsTheFields() {
        assertThat(Cli.offline()
                        .run("webhook", "test", "--fields")
                        .exits(0)
                        .out()
                        .lines())
                .contains(".TestExecution.TestName", ".ExecutionURL");
    }

    @Test
    void needsAWebhook() {
        assertThat(Cli.offline().run("webhook", "test").exits(2).err()).contains("name a Webhook");
        assertThat(with("http://127.0.0.1:1/", "{}")
                        .run("webhook", "test", "other", "-f", "-")
                        .exits(2)
                        .err())
                .contains("no Webhook named other");
    }
}
