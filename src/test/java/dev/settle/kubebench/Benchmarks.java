package dev.settle.kubebench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.testing.TableView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Jobs and pods for tests. */
public final class Benchmarks {
    public static final String NAMESPACE = "team";
    public static final String AGENT = "example.test/settle:1";

    private Benchmarks() {}

    public static JsonNode yaml(String text) {
        return Manifests.parse(text, "test").get(0).json();
    }

    /** A stored job with this spec. */
    public static KubeObject job(String spec) {
        return job("bench", spec);
    }

    public static KubeObject job(String name, String spec) {
        return KubeObject.of(Kubebench.KIND.ref(NAMESPACE, name), "spec", yaml(spec))
                .withMetadata("uid", "uid-" + name)
                .withMetadata("creationTimestamp", TableView.START);
    }

    public static Experiment experiment(String spec, Engine engine) {
        KubeObject job = job(spec);
        return Experiment.of(
                job, KubebenchConfig.NONE, engine, job.spec(KubebenchSpec.class).queue(), AGENT);
    }

    /** The text of a file with one job in it. */
    public static String manifest(String name, String spec) {
        return Json.yaml(Json.object(
                "apiVersion", Kubebench.KIND.apiVersion(),
                "kind", Kubebench.KIND.name(),
                "metadata", Map.of("name", name),
                "spec", yaml(spec)));
    }

    /** A spec with one resource task, named {@code load}. */
    public static String resourceTask(String options, String manifest) {
        JsonNode resource = Json.object("options", yaml(options), "manifest", manifest);
        return Json.text(Json.object("tasks", List.of(Json.object("name", "load", "resource", resource))));
    }

    /** A batch Job of one container, as a user would write it. */
    public static String workload(String name) {
        return """
                apiVersion: batch/v1
                kind: Job
                metadata: {name: %s}
                spec:
                  backoffLimit: 0
                  template:
                    spec:
                      restartPolicy: Never
                      containers: [{name: work, image: "busybox:1.37"}]
                """.formatted(name);
    }

    public static Map<String, String> environmentOf(JsonNode container) {
        Map<String, String> values = new LinkedHashMap<>();
        container
                .path("env")
                .forEach(variable -> values.put(
                        variable.path("name").asText(), variable.path("value").asText()));
        return values;
    }

    public static Predicate<KubeObject> stage(String name) {
        return pod -> pod.label(Kubebench.STAGE).equals(Optional.of(name));
    }

    public static Predicate<KubeObject> copy(int number) {
        return pod -> pod.label(Kubebench.COPY).equals(Optional.of(String.valueOf(number)));
    }

    public static Predicate<KubeObject> anyCopy() {
        return pod -> pod.label(Kubebench.COPY).isPresent();
    }
}
