package dev.settle.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The commands of a test against the sandbox. Other tests may have left Argo's CRD there, so the engine is named. */
record Bench(TestCluster cluster) {
    Cli cli() {
        return Cli.in(cluster.environment());
    }

    Cli.Running start(String spec, Object... flags) {
        List<Object> command = new ArrayList<>(List.of("kubebench", "run", "-f", "-", "--engine", "jobs"));
        command.addAll(List.of(flags));
        return cli().reading(Benchmarks.manifest("bench", spec)).start(command.toArray());
    }

    Cli.Ran run(String spec, Object... flags) {
        return start(spec, flags).await();
    }

    List<KubeObject> all(Kind kind) {
        return cluster.api().list(Source.of(kind).in(cluster.namespace()));
    }

    /** What resource tasks created. */
    List<KubeObject> created(Kind kind) {
        return all(kind).stream().filter(Benchmarks.anyCopy()).toList();
    }

    KubeObject awaitOne(Kind kind, Predicate<KubeObject> test) {
        return TestCluster.eventually()
                .until(() -> all(kind).stream().filter(test).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    /** Gives the namespace's default service account these rights. */
    void allow(JsonNode... rules) {
        String rbac = "rbac.authorization.k8s.io";
        Api api = cluster.api();
        api.create(KubeObject.of(
                new Kind(rbac, "v1", "Role", "roles", true).ref(cluster.namespace(), "tasks"),
                "rules",
                List.of(rules)));
        api.create(KubeObject.of(
                new Kind(rbac, "v1", "RoleBinding", "rolebindings", true).ref(cluster.namespace(), "tasks"),
                "roleRef",
                Map.of("apiGroup", rbac, "kind", "Role", "name", "tasks"),
                "subjects",
                List.of(Map.of("kind", "ServiceAccount", "name", "default"))));
        try (Api account =
                new Api(Login.connect(Login.Options.of(cluster.kubeconfigFor(cluster.namespace(), "default"))))) {
            TestCluster.eventually()
                    .ignoreExceptions()
                    .until(() -> account.list(Source.of(Kind.JOB).in(cluster.namespace())) != null);
        }
    }

    void allowEverything() {
        allow(TestCluster.rule("*", "*", "*"));
    }

    /** Serves a kind that takes any content, as the minimal CRDs of other projects do. */
    void install(Kind kind) {
        JsonNode version = Json.object(
                "name", kind.version(),
                "served", true,
                "storage", true,
                "schema",
                Benchmarks.yaml("openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}"));
        JsonNode spec = Json.object(
                "group", kind.group(),
                "scope", "Namespaced",
                "names", Map.of("kind", kind.name(), "plural", kind.plural()),
                "versions", List.of(version));
        uninstall(kind);
        cluster.api().create(KubeObject.of(Kind.CRD.ref("", kind.resource()), "spec", spec));
        awaitServed(kind, true);
    }

    void uninstall(Kind kind) {
        Ref crd = Kind.CRD.ref("", kind.resource());
        cluster.api().get(crd).ifPresent(found -> cluster.api().delete(found, false));
        cluster.awaitGone(crd);
        awaitServed(kind, false);
    }

    private void awaitServed(Kind kind, boolean served) {
        TestCluster.eventually().until(() -> {
            cluster.api().discovery().forget();
            return cluster.api()
                            .discovery()
                            .kind(kind.apiVersion(), kind.name())
                            .isPresent()
                    == served;
        });
    }

    /** As {@code Type Reason: message}. */
    List<String> events() {
        return all(Kind.EVENT).stream()
                .map(event -> event.text("/type") + " " + event.text("/reason") + ": " + event.text("/message"))
                .toList();
    }
}
