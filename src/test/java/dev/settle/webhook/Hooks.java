package dev.settle.webhook;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import dev.settle.webhook.spec.Kinds;

/** Signed Webhooks in the sandbox, whose URL comes from a Secret. */
record Hooks(TestCluster cluster, Receiver receiver) {
    /** It stands for the part of a URL that must not be shown. */
    static final String TOKEN = "t0ps3cret";

    Cli cli() {
        return Cli.in(cluster.environment()).with("SETTLE_LEASE_SECONDS", 2);
    }

    /** @param fields of the spec, in YAML's flow style */
    String manifest(String namespace, String fields) {
        String spec = """
                {uri: '{{ .Config.url }}', config: {url: {secret: {name: url, key: url}}},
                 signingSecret: {name: signing, key: key}, %s}""".formatted(fields);
        return Json.yaml(Fixtures.secret(namespace, "url", "url", receiver.url() + "?token=" + TOKEN))
                + "---\n" + Json.yaml(Fixtures.secret(namespace, "signing", "key", Fixtures.KEY))
                + "---\n" + Json.yaml(Fixtures.object(Kinds.WEBHOOK, namespace, "hook", spec));
    }

    KubeObject apply(String namespace, String fields) {
        cli().reading(manifest(namespace, fields)).run("apply", "-f", "-").exits(0);
        return cluster.get(ref(namespace));
    }

    static Ref ref(String namespace) {
        return Kinds.WEBHOOK.ref(namespace, "hook");
    }
}
