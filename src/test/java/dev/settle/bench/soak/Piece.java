package dev.settle.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.testing.Archives;
import dev.settle.testing.FileServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One piece of work, and what must come of it. */
record Piece(Sort sort, int number) {
    /** Each Job has the name of its piece somewhere in it. */
    static final Pattern NAME = Pattern.compile("soak-[a-z]+-\\d{6}");

    static final String FAILING_IMAGE = "example.test/failing:1";
    static final Kind WEBHOOK = new Kind("executor.testkube.io", "v1", "Webhook", "webhooks", true);

    private static final String PASSING_IMAGE = "example.test/passing:1";
    private static final Kind EXECUTOR = new Kind("executor.testkube.io", "v1", "Executor", "executors", true);
    private static final Kind TEST = new Kind("tests.testkube.io", "v3", "Test", "tests", true);
    private static final String SHIM = "wasm";

    enum Sort {
        SHIM(3),
        OPERATION(3),
        BENCHMARK(2),
        TEST(1),
        JOB(1);

        private final int jobs;

        Sort(int jobs) {
            this.jobs = jobs;
        }

        Kind kind() {
            return switch (this) {
                case SHIM -> new Kind("runtime.spinkube.dev", "v1alpha1", "Shim", "shims", false);
                case OPERATION -> new Kind("operator.kubeadm.x-k8s.io", "v1alpha1", "Operation", "operations", false);
                case BENCHMARK -> new Kind("kubeflow.org", "v1alpha2", "KubebenchJob", "kubebenchjobs", true);
                case TEST -> new Kind("tests.testkube.io", "v1", "TestExecution", "testexecutions", true);
                case JOB -> Kind.JOB;
            };
        }

        /** Work on the nodes: the next piece begins only when the last has ended. */
        boolean takesTurns() {
            return !kind().namespaced();
        }

        /** As event names have it. */
        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        Stream<String> events() {
            return Stream.of("start-*", "end-*-success", "end-*-failed").map(type -> type.replace("*", word()));
        }
    }

    /** What the pieces refer to, and the Webhook that hears of them all. */
    static List<KubeObject> setting(String receiver) {
        List<String> events = Stream.of(Sort.values()).flatMap(Sort::events).toList();
        return List.of(
                executor("passing", PASSING_IMAGE),
                executor("failing", FAILING_IMAGE),
                KubeObject.of(TEST.ref("default", "passing"), "spec", Map.of("type", "soak/passing")),
                KubeObject.of(TEST.ref("default", "failing"), "spec", Map.of("type", "soak/failing")),
                KubeObject.of(WEBHOOK.ref("settle-system", "soak"), "spec", Map.of("uri", receiver, "events", events)));
    }

    private static KubeObject executor(String name, String image) {
        return KubeObject.of(
                EXECUTOR.ref("default", name),
                "spec",
                Json.object("executor_type", "container", "image", image, "types", List.of("soak/" + name)));
    }

    String name() {
        return String.format(Locale.ROOT, "soak-%s-%06d", sort.word(), number);
    }

    /** Every upgrade is of the same Shim. */
    Ref ref() {
        return sort.kind().ref("default", sort == Sort.SHIM ? SHIM : name());
    }

    boolean fails() {
        return !sort.takesTurns() && number % 5 == 0;
    }

    int jobs() {
        return sort.jobs;
    }

    List<String> events() {
        return List.of(
                "start-" + sort.word() + " " + ref().name(),
                "end-" + sort.word() + (fails() ? "-failed " : "-success ") + ref().name());
    }

    KubeObject object(FileServer downloads) {
        return switch (sort) {
            case SHIM -> KubeObject.of(ref(), "spec", upgrade(downloads));
            case OPERATION -> KubeObject.of(ref(), "spec", operation());
            case BENCHMARK -> KubeObject.of(ref(), "spec", benchmark());
            case TEST -> KubeObject.of(ref(), "spec", Map.of("test", Map.of("name", fails() ? "failing" : "passing")));
            case JOB -> queued();
        };
    }

    private JsonNode upgrade(FileServer downloads) {
        String url = downloads.serve("/" + name() + ".tar.gz", Archives.of("containerd-shim-" + SHIM, name()));
        return Json.object(
                "fetchStrategy", Map.of("anonHttp", Map.of("location", url)),
                "runtimeClass", Map.of("name", SHIM, "handler", SHIM),
                "rolloutStrategy", Map.of("type", "rolling"),
                "ttlSecondsAfterFinished", 120);
    }

    private JsonNode operation() {
        JsonNode commands =
                Json.object("commands", List.of(Map.of("exec", Map.of("command", List.of("echo", name())))));
        JsonNode group =
                Json.object("metadata", Map.of("name", "all"), "spec", Map.of("template", Map.of("spec", commands)));
        return Json.object("custom", Map.of("workflow", List.of(group)));
    }

    private JsonNode benchmark() {
        return Json.object(
                "tasks", List.of(
                        Map.of("name", "first", "container", container(false)),
                        Map.of("name", "second", "container", container(fails()), "dependencies", List.of("first"))));
    }

    /** The controller deletes it once its end is stored. */
    private KubeObject queued() {
        JsonNode pod = Json.object("restartPolicy", "Never", "containers", List.of(container(fails())));
        return KubeObject.of(ref(), "spec", Map.of("backoffLimit", 0, "template", Map.of("spec", pod)))
                .withAnnotations(Map.of("scheduling.volcano.sh/queue-name", "soak", "paddleflow/job-ttl-seconds", "0"));
    }

    private static JsonNode container(boolean failing) {
        return Json.object("name", "main", "image", failing ? FAILING_IMAGE : PASSING_IMAGE);
    }
}
