package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.pod.Launch;
import dev.settle.executor.pod.TestJob;
import dev.settle.testing.TableView;
import java.util.List;

/** Executors, Tests and runs in the namespace {@code ci}, from the YAML of their specs. */
final class Samples {
    static final String NAMESPACE = "ci";
    static final Identity RUN = Identity.sample(NAMESPACE);
    static final String CONTAINER =
            "{executor_type: container, image: 'busybox:1.37', command: [sh], types: [sh/test]}";
    static final String RUNNER = "{image: runner, command: [mvn], args: ['<goalName>'], types: [sh/test]}";

    private Samples() {}

    static ObjectNode yaml(String text) {
        return (ObjectNode) Manifests.parse("value:\n" + text.indent(2), "sample")
                .get(0)
                .json()
                .get("value");
    }

    static KubeObject object(Kind kind, String name, JsonNode spec) {
        return KubeObject.of(kind.ref(NAMESPACE, name), "spec", spec)
                .withMetadata("uid", kind.singular() + "-" + name)
                .withMetadata("generation", 1)
                .withMetadata("creationTimestamp", TableView.START);
    }

    static KubeObject executor(String spec) {
        return object(Kinds.EXECUTOR, "shell", yaml(spec));
    }

    /** Its type is that of the executors above. */
    static KubeObject test(String spec) {
        return test(yaml(spec));
    }

    static KubeObject test(ObjectNode spec) {
        return object(Kinds.TEST, "smoke", Json.object("type", "sh/test").setAll(spec));
    }

    static KubeObject run(String name, String request) {
        return object(
                Kinds.RUN, name, Json.object("test", Json.object("name", "smoke"), "executionRequest", yaml(request)));
    }

    static Catalog catalog(KubeObject... objects) {
        return new ViewCatalog(new TableView().with(objects), NAMESPACE);
    }

    static Launch launch(KubeObject run, KubeObject... objects) {
        return TestJob.of(Runs.recipe(run, catalog(objects)), RUN, "example.test/settle:1");
    }

    static Launch launch(String executor, String test) {
        return launch(run("run", "{}"), executor(executor), test(test));
    }

    static JsonNode pod(Launch launch) {
        return launch.job().at("/spec/template/spec");
    }

    static JsonNode container(Launch launch) {
        return pod(launch).at("/containers/0");
    }

    static List<String> words(JsonNode list) {
        return Json.items(list).stream().map(JsonNode::asText).toList();
    }

    /** The entry of a list with this value in a field; missing if there is none. */
    static JsonNode entry(JsonNode list, String field, String value) {
        return Json.items(list).stream()
                .filter(item -> item.path(field).asText().equals(value))
                .findFirst()
                .orElse(list.path("none"));
    }
}
