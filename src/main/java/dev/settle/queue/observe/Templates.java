package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.Placement;
import dev.settle.queue.model.PodSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The pods that a job will run at once, by its spec. A job that waits in a queue has no others. */
final class Templates {
    private static final List<String> COUNTS =
            List.of("replicas", "parallelism", "completions", "numOfHosts", "numNodes", "resourcesPerNode");

    /** @param template a pod template, with {@code metadata} and {@code spec} */
    record Group(long count, JsonNode template) {
        PodSet podSet() {
            JsonNode spec = template.path("spec");
            return new PodSet(count, PodRequests.ofTemplate(spec).total(), Placement.of(spec));
        }
    }

    private Templates() {}

    static List<String> paths(Workloads.Type type) {
        List<String> paths =
                new ArrayList<>(type.framework().equals(SparkPods.FRAMEWORK) ? SparkPods.PATHS : List.of());
        for (String path : type.replicas()) {
            if (path.endsWith(".*")) {
                paths.add(path.substring(0, path.length() - 2));
                continue;
            }
            for (String group : List.of(path + ".", path + ".template.spec.")) {
                COUNTS.forEach(field -> paths.add(group + field));
                paths.add(group + "template.metadata.annotations");
                Stream.of(PodRequests.PATHS, Placement.PATHS, List.of("schedulerName"))
                        .flatMap(List::stream)
                        .forEach(field -> paths.add(group + "template.spec." + field));
            }
        }
        return paths;
    }

    /** @throws IllegalArgumentException if an amount cannot be read */
    static List<Group> of(KubeObject job, Workloads.Type type) {
        if (type.framework().equals(SparkPods.FRAMEWORK)) {
            return SparkPods.of(job);
        }
        List<Group> groups = new ArrayList<>();
        for (String path : type.replicas()) {
            JsonNode found = job.at("/" + path.replace(".*", "").replace('.', '/'));
            for (JsonNode group : found.isArray() || path.endsWith("*") ? Json.items(found) : List.of(found)) {
                add(group, 1, groups);
            }
        }
        return groups;
    }

    private static void add(JsonNode group, long times, List<Group> groups) {
        long atOnce =
                Math.min(count(group, "parallelism"), group.path("completions").asLong(Long.MAX_VALUE));
        long count = capped(
                capped(capped(times * count(group, "replicas")) * count(group, "numOfHosts")) * Math.max(0, atOnce));
        JsonNode template = group.path("template");
        if (template.path("spec").has("template")) {
            add(template.path("spec"), count, groups); // A JobSet's templates are Jobs.
        } else if (group.has("resourcesPerNode")) {
            groups.add(new Group(count(group, "numNodes"), template(group.path("resourcesPerNode"))));
        } else if (template.has("spec") && count > 0) {
            groups.add(new Group(count, template));
        }
    }

    /** A pod template with one container. */
    static JsonNode template(JsonNode resources) {
        return Json.object("spec", Json.object("containers", List.of(Json.object("resources", resources))));
    }

    static long count(JsonNode group, String field) {
        return capped(group.path(field).asLong(1));
    }

    private static long capped(long count) {
        return Math.max(0, Math.min(count, Integer.MAX_VALUE));
    }
}
