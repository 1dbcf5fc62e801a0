package dev.settle.serve;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.util.Map;

/** Work for a controller to do. */
final class Shims {
    static final Kind KIND = new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);
    /** The label of the nodes that it selects. */
    static final String WANTED = "wants-shim";

    private Shims() {}

    /** One node at a time. */
    static KubeObject of(String name, String url) {
        return KubeObject.of(
                KIND.ref("", name),
                "spec",
                Json.object(
                        "nodeSelector", Map.of(WANTED, "true"),
                        "fetchStrategy", Map.of("anonHttp", Map.of("location", url)),
                        "runtimeClass", Map.of("name", name, "handler", name),
                        "rolloutStrategy", Map.of("type", "rolling", "rolling", Map.of("maxUpdate", 1))));
    }
}
