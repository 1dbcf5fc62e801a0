package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pod templates of any kind of object, and what is put into them. */
public final class PodTemplates {
    private static final String KUEUE_LABEL = "kueue.x-k8s.io/queue-name";
    private static final String VOLCANO_ANNOTATION = "scheduling.volcano.sh/queue-name";

    private PodTemplates() {}

    /** Found by their shape, so that a kind that is not known here works too. A Pod is its own template. */
    public static List<ObjectNode> in(JsonNode object) {
        List<ObjectNode> found = new ArrayList<>();
        collect(object.path("kind").asText().equals("Pod") ? object : object.path("spec"), found);
        return found;
    }

    private static void collect(JsonNode node, List<ObjectNode> found) {
        if (node instanceof ObjectNode template
                && node.path("spec").path("containers").isArray()) {
            found.add(template);
        } else {
            node.forEach(child -> collect(child, found));
        }
    }

    public static void label(ObjectNode objectOrTemplate, Map<String, String> labels) {
        labels.forEach(objectOrTemplate.withObject("/metadata/labels")::put);
    }

    /** Submits an object through a queue. One that makes no pods is left alone. */
    public static void enqueue(ObjectNode object, Queue queue) {
        String type = object.path("apiVersion").asText().replaceFirst("/.*", "") + "/"
                + object.path("kind").asText();
        List<ObjectNode> templates = in(object);
        if (templates.isEmpty() && !type.equals("trainer.kubeflow.org/TrainJob")) {
            return;
        }
        if (queue.scheduler() != Queue.Scheduler.VOLCANO) {
            label(object, Map.of(KUEUE_LABEL, queue.name()));
            if (type.equals("batch/Job")) {
                object.withObjectProperty("spec").put("suspend", true);
            }
            return;
        }
        for (ObjectNode template : templates) {
            template.withObjectProperty("spec").put("schedulerName", "volcano");
            template.withObject("/metadata/annotations").put(VOLCANO_ANNOTATION, queue.name());
        }
        if (type.equals("batch.volcano.sh/Job")) {
            object.withObjectProperty("spec").put("queue", queue.name());
        } else if (type.startsWith("kubeflow.org/")
                && !object.path("apiVersion").asText().endsWith("alpha1")) {
            object.withObject("/spec/runPolicy/schedulingPolicy").put("queue", queue.name());
        }
    }
}
