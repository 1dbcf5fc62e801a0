package dev.settle.queue;

import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.TestCluster;
import java.util.List;

/** CRDs under other projects' names that take any content. A status is written with its object. */
final class StandInCrds {
    private StandInCrds() {}

    static void install(Api api, Kind... kinds) {
        for (Kind kind : kinds) {
            api.apply(
                    KubeObject.of(
                            Kind.CRD.ref("", kind.resource()),
                            "spec",
                            Json.object(
                                    "group", kind.group(),
                                    "scope", kind.namespaced() ? "Namespaced" : "Cluster",
                                    "names", Json.object("kind", kind.name(), "plural", kind.plural()),
                                    "versions",
                                            List.of(
                                                    Fixtures.yaml(
                                                            "name: " + kind.version()
                                                                    + ", served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}")))),
                    false);
        }
        TestCluster.eventually().until(() -> {
            api.discovery().forget();
            return List.of(kinds).stream()
                    .allMatch(kind ->
                            api.discovery().preferred(kind.group(), kind.name()).isPresent());
        });
    }
}
