package dev.settle.bench.stage;

import static dev.settle.executor.model.Kinds.EXECUTOR;
import static dev.settle.executor.model.Kinds.RUN;
import static dev.settle.executor.model.Kinds.TEST;
import static dev.settle.operation.model.Kinds.OPERATION;
import static dev.settle.webhook.spec.Kinds.WEBHOOK;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.webhook.Receiver;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The objects that the suites give settle to work on. */
public final class Work {
    public static final Kind SHIM = new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);

    /** Of the Shim, which is also the key of its label on nodes, and of whatever else there is only one of. */
    public static final String NAME = "bench";

    public static final String IMAGE = "example.test/work:1";
    public static final JsonNode AT_ONCE = Json.object("type", "recreate");
    public static final JsonNode PASS = Json.object("pass", Map.of());

    private static final String NAMESPACE = "default";

    private Work() {}

    public static List<KubeObject> many(int count, IntFunction<KubeObject> each) {
        return IntStream.range(0, count).mapToObj(each).toList();
    }

    public static KubeObject shim(JsonNode strategy) {
        Map<String, String> build = Map.of(
                "os", "linux",
                "arch", "amd64",
                "location", "https://example.test/shim.tar.gz",
                "sha256", "0".repeat(64));
        return KubeObject.of(
                SHIM.ref("", NAME),
                "spec",
                Json.object(
                        "nodeSelector", Map.of("kubernetes.io/os", "linux"),
                        "runtimeClass", Map.of("name", NAME, "handler", NAME),
                        "fetchStrategy", Map.of("platforms", List.of(build)),
                        "rolloutStrategy", strategy));
    }

    public static boolean isProvisioned(KubeObject node) {
        return node.label(NAME).filter("provisioned"::equals).isPresent();
    }

    /** @param mode Auto or Controlled */
    public static KubeObject operation(String name, String mode, JsonNode... groups) {
        return KubeObject.of(
                OPERATION.ref("", name),
                "spec",
                Json.object("executionMode", mode, "custom", Map.of("workflow", List.of(groups))));
    }

    /** @param settings the other fields of its spec */
    public static JsonNode group(String name, ObjectNode settings, JsonNode... commands) {
        JsonNode template = Json.object("spec", Map.of("commands", List.of(commands)));
        return Json.object(
                "metadata", Map.of("name", name), "spec", settings.deepCopy().set("template", template));
    }

    /** A task for each image, one after another. */
    public static KubeObject benchmark(String name, List<String> images) {
        List<?> tasks = IntStream.range(0, images.size())
                .mapToObj(i -> Json.object(
                        "name", "task-" + i,
                        "container", Map.of("name", "main", "image", images.get(i)),
                        "dependencies", i == 0 ? null : List.of("task-" + (i - 1))))
                .toList();
        return KubeObject.of(Kubebench.KIND.ref(NAMESPACE, name), "spec", Map.of("tasks", tasks));
    }

    public static KubeObject executor(String name, String image) {
        return KubeObject.of(
                EXECUTOR.ref(NAMESPACE, name),
                "spec",
                Json.object("executor_type", "container", "image", image, "types", List.of(name + "/test")));
    }

    public static KubeObject test(String name, String executor) {
        return KubeObject.of(TEST.ref(NAMESPACE, name), "spec", Map.of("type", executor + "/test"));
    }

    /** So many Tests, from {@code test-0} on, after their Executor. */
    public static List<KubeObject> tests(int count) {
        return Stream.concat(Stream.of(executor(NAME, IMAGE)), many(count, i -> test("test-" + i, NAME)).stream())
                .toList();
    }

    public static KubeObject run(String name, String test) {
        return KubeObject.of(RUN.ref(NAMESPACE, name), "spec", Map.of("test", Map.of("name", test)));
    }

    /** One for each of {@link #tests}. */
    public static List<KubeObject> runs(String prefix, int count) {
        return many(count, i -> run(prefix + "-" + i, "test-" + i));
    }

    public static KubeObject webhook(String namespace, String url, List<String> events) {
        return KubeObject.of(WEBHOOK.ref(namespace, NAME), "spec", Map.of("uri", url, "events", events));
    }

    /** Delivery is at least once, so a repeat does not count. */
    public static long events(Receiver receiver) {
        return receiver.accepted().stream().map(Receiver.Request::id).distinct().count();
    }
}
