package dev.settle.bench.soak;

import static dev.settle.executor.model.Kinds.RUN;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.bench.stage.Work;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.operation.model.Kinds;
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
                case SHIM -> Work.SHIM;
                case OPERATION -> Kinds.OPERATION;
                case BENCHMARK -> Kubebench.KIND;
                case TEST -> RUN;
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
                Work.executor("passing", Work.IMAGE),
                Work.executor("failing", FAILING_IMAGE),
                Work.test("passing", "passing"),
                Work.test("failing", "failing"),
                Work.webhook("settle-system", receiver, events));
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
            case OPERATION -> Work.operation(name(), "Auto", Work.group("all", Json.object(), echo()));
            case BENCHMARK -> Work.benchmark(name(), List.of(Work.IMAGE, image()));
            case TEST -> Work.run(name(), fails() ? "failing" : "passing");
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

    private JsonNode echo() {
        return Json.object("exec", Map.of("command", List.of("echo", name())));
    }

    /** The controller deletes it once its end is stored. */
    private KubeObject queued() {
        JsonNode pod =
                Json.object("restartPolicy", "Never", "containers", List.of(Map.of("name", "main", "image", image())));
        return KubeObject.of(ref(), "spec", Map.of("backoffLimit", 0, "template", Map.of("spec", pod)))
                .withAnnotations(Map.of("scheduling.volcano.sh/queue-name", "soak", "paddleflow/job-ttl-seconds", "0"));
    }

    private String image() {
        return fails() ? FAILING_IMAGE : Work.IMAGE;
    }
}
