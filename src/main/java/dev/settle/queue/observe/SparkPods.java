package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A SparkApplication has no pod templates: Spark works its pods' requests out from its own settings. */
final class SparkPods {
    static final String FRAMEWORK = "spark";
    static final List<String> PATHS = Stream.concat(
                    Stream.of("spec.type", "spec.memoryOverheadFactor"),
                    Stream.of("instances", "cores", "coreRequest", "memory", "memoryOverhead", "gpu")
                            .flatMap(field -> Stream.of("spec.driver." + field, "spec.executor." + field)))
            .toList();

    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})(?:([kmgt])b?)?");
    private static final long LEAST_OVERHEAD_MIB = 384;

    private SparkPods() {}

    static List<Templates.Group> of(KubeObject job) {
        boolean jvm = !List.of("Python", "R").contains(job.text("/spec/type"));
        double factor = job.at("/spec/memoryOverheadFactor").asDouble(jvm ? 0.1 : 0.4);
        JsonNode executor = job.at("/spec/executor");
        return List.of(
                new Templates.Group(1, pod(job.at("/spec/driver"), factor)),
                new Templates.Group(Templates.count(executor, "instances"), pod(executor, factor)));
    }

    private static JsonNode pod(JsonNode role, double overheadFactor) {
        long heap = mebibytes(role.path("memory").asText("1g"));
        long overhead = role.has("memoryOverhead")
                ? mebibytes(role.path("memoryOverhead").asText())
                : Math.max((long) (heap * overheadFactor), LEAST_OVERHEAD_MIB);
        ObjectNode requests = Json.object(
                "cpu", role.path("coreRequest").asText(role.path("cores").asText("1")),
                "memory", (heap + overhead) + "Mi");
        if (role.has("gpu")) {
            requests.put(role.at("/gpu/name").asText(), role.at("/gpu/quantity").asText());
        }
        return Templates.template(Json.object("requests", requests));
    }

    /** Sizes are written as for the JVM, and a bare number is mebibytes. */
    private static long mebibytes(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a size such as 512m or 2g");
        }
        int power = size.group(2) == null ? 1 : "kmgt".indexOf(size.group(2));
        return (Long.parseLong(size.group(1)) << (10 * power)) >> 10;
    }
}
